import { Disposable, EventEmitter, Range, type TextDocument, Uri, workspace } from "vscode";
import type { LanguageClient, Range as WireRange } from "vscode-languageclient/node";

interface WireResult {
  name: string;
  status: string;
  vacuous: boolean;
  mark: Mark;
  message: string;
  range: WireRange;
}

interface Status {
  uri: string;
  version: number | null;
  versions: Record<string, number | null>;
  done: boolean;
  audited: boolean;
  results: WireResult[];
}

/** From worst to best. */
export const marks = ["failed", "pending", "unchecked", "undecided", "accepted", "proved"] as const;
export type Mark = (typeof marks)[number];

export interface Verdict {
  uri: Uri;
  name: string;
  /** The server's status, or "vacuous", and whether it is accepted. */
  label: string;
  mark: Mark;
  message: string;
  range: Range;
}

const keyOf = (uri: string): string => Uri.parse(uri).toString();

export function openDocument(uri: Uri): TextDocument | undefined {
  return workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
}

/** Whether every file that the status rests on still has the text that the server read. */
function isCurrent(status: Status): boolean {
  return Object.entries(status.versions).every(([uri, version]) => {
    const document = openDocument(Uri.parse(uri));
    return version === null ? !document?.isDirty : document?.version === version;
  });
}

/** The latest verdicts of each file. They are pending from an edit until the server has caught up. */
export class Verdicts implements Disposable {
  readonly #statuses = new Map<string, Status>();
  readonly #changed = new EventEmitter<Uri>();
  readonly #subscriptions = Disposable.from(
    this.#changed,
    workspace.onDidChangeTextDocument(({ document }) => {
      this.#touch(document);
    }),
    workspace.onDidCloseTextDocument((document) => {
      this.#touch(document);
    }),
  );

  readonly onDidChange = this.#changed.event;

  /** Call this before the client starts. */
  follow(client: LanguageClient): Disposable {
    return Disposable.from(
      client.onNotification("numprove/status", (status: Status) => {
        this.#statuses.set(keyOf(status.uri), status);
        this.#changed.fire(Uri.parse(status.uri));
      }),
      // A server that has stopped no longer sees changes on disk.
      client.onDidChangeState(() => {
        const files = [...this.#statuses.keys()];
        this.#statuses.clear();
        files.forEach((file) => {
          this.#changed.fire(Uri.parse(file));
        });
      }),
    );
  }

  of(uri: Uri): Verdict[] {
    const status = this.#statuses.get(uri.toString());
    if (!status) {
      return [];
    }
    const current = isCurrent(status);
    return status.results.map(({ name, range: { start, end }, ...result }) => {
      const outcome = result.vacuous ? "vacuous" : result.status;
      const label = !current ? "pending" : result.mark === "accepted" ? `${outcome} (accepted)` : outcome;
      const range = new Range(start.line, start.character, end.line, end.character);
      return { uri, name, label, range, mark: current ? result.mark : "pending", message: current ? result.message : "" };
    });
  }

  /** The verdicts that rest on a file: its own, or those about it if it is a script. */
  about(uri: Uri): Verdict[] {
    const own = this.of(uri);
    return own.length > 0 || uri.path.endsWith(".props") ? own : this.#restingOn(uri).flatMap((file) => this.of(file));
  }

  /** The files that a file's verdicts rest on, itself included. */
  filesUnder(uri: Uri): Uri[] {
    return Object.keys(this.#statuses.get(uri.toString())?.versions ?? {}).map((file) => Uri.parse(file));
  }

  /** Whether the server has finished with an open file as it is now. */
  isDone(uri: Uri): boolean {
    const status = this.#statuses.get(uri.toString());
    return status !== undefined && status.done && status.version !== null && isCurrent(status);
  }

  /** Whether the audit has ended too. */
  isAudited(uri: Uri): boolean {
    return this.isDone(uri) && this.#statuses.get(uri.toString())?.audited === true;
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #restingOn(uri: Uri): Uri[] {
    return [...this.#statuses.values()]
      .filter((status) => Object.keys(status.versions).some((file) => keyOf(file) === uri.toString()))
      .map((status) => Uri.parse(status.uri));
  }

  #touch(document: TextDocument): void {
    this.#restingOn(document.uri).forEach((file) => {
      this.#changed.fire(file);
    });
  }
}
