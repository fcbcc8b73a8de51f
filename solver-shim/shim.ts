// Makes the WebAssembly build of Z3 look like `z3 -in` to the solver pool.

import { setFlagsFromString } from "node:v8";
import initZ3 from "z3-solver/build/z3-built.js";

// Z3 cannot resume in the middle of a command, so input is run a whole request
// at a time. The pool ends each with an echo.
const endOfRequest = /^\(echo "[^"]*"\)$/;

async function serve(): Promise<void> {
  // Checking all of Z3's functions first, called or not, would slow the start.
  setFlagsFromString("--wasm-lazy-validation");
  const z3 = await initZ3();
  const context = z3._Z3_mk_context(z3._Z3_mk_config());
  // Errors then come back as text, as they do from the native program.
  z3._set_noop_error_handler(context);

  // The package's own wrapper hands each call to a thread, which takes longer
  // than most queries. The text goes on the heap since it may not fit the stack.
  function evaluate(commands: string): string {
    const bytes = Buffer.from(commands + "\0");
    const address = z3._malloc(bytes.length);
    z3.HEAPU8.set(bytes, address);
    const reply = z3.ccall("Z3_eval_smtlib2_string", "string", ["number", "number"], [context, address]);
    z3._free(address);
    return reply;
  }

  let request = "";
  process.stdin.setEncoding("utf8").on("data", (chunk: string) => {
    request += chunk;
    if (chunk.endsWith("\n") && endOfRequest.test(lastLine(request))) {
      process.stdout.write(evaluate(request));
      request = "";
    }
  });
}

function lastLine(text: string): string {
  return text.slice(text.lastIndexOf("\n", text.length - 2) + 1, -1);
}

void serve();
