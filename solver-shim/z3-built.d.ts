// The part of Z3's Emscripten module that the shim uses. Pointers are numbers.
declare module "z3-solver/build/z3-built.js" {
  interface Z3 {
    HEAPU8: Uint8Array;
    _malloc(size: number): number;
    _free(address: number): void;
    _Z3_mk_config(): number;
    _Z3_mk_context(config: number): number;
    _set_noop_error_handler(context: number): void;
    ccall(name: string, result: "string", types: "number"[], values: number[]): string;
  }
  export default function initZ3(): Promise<Z3>;
}
