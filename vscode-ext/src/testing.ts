import {
  type CancellationToken,
  DiagnosticSeverity,
  Disposable,
  languages,
  Location,
  type TestItem,
  type TestItemCollection,
  TestMessage,
  type TestRun,
  TestRunProfileKind,
  type TestRunRequest,
  tests,
  type Uri,
  workspace,
} from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { isXml, propsLanguage } from "./props-files";
import { marks, openDocument, type Verdict, type Verdicts } from "./verdicts";

const pattern = "**/*.props";

const itemsOf = (collection: TestItemCollection): TestItem[] => [...collection].map(([, item]) => item);

/** Lists properties files in the Testing view, and under each the properties that the server reports. */
export function listInTestingView(verdicts: Verdicts, startClient: () => Promise<LanguageClient>): Disposable {
  const controller = tests.createTestController("numprove", "numprove");

  function fileItem(uri: Uri): TestItem {
    let item = controller.items.get(uri.toString());
    if (!item) {
      item = controller.createTestItem(uri.toString(), workspace.asRelativePath(uri), uri);
      item.canResolveChildren = true;
      controller.items.add(item);
    }
    return item;
  }

  async function discover(uri: Uri): Promise<void> {
    const text = await workspace.fs.readFile(uri).then(
      (bytes) => new TextDecoder().decode(bytes),
      () => undefined,
    );
    if (text === undefined || isXml(text) || uri.path.includes("/node_modules/")) {
      controller.items.delete(uri.toString());
    } else {
      fileItem(uri);
    }
  }

  async function discoverAll(): Promise<void> {
    const known = itemsOf(controller.items).flatMap(({ uri }) => uri ?? []);
    await Promise.all([...known, ...(await workspace.findFiles(pattern, "**/node_modules/**"))].map(discover));
  }

  function update(uri: Uri): void {
    const all = verdicts.of(uri);
    const file = all.length > 0 ? fileItem(uri) : controller.items.get(uri.toString());
    if (!file) {
      return;
    }
    if (!verdicts.isDone(uri)) {
      controller.invalidateTestResults(file);
    }
    if (all.length === 0 && !openDocument(uri)) {
      // The server says nothing of a closed file, but its properties are still there to run.
      file.children.forEach((child) => (child.description = undefined));
      return;
    }
    // An item has no range, or VS Code would keep the result of its last run in the gutter. Its address has the line.
    const items = [...new Set(all.map(({ name }) => name))].map((name, index) => {
      const { label, range } = worstNamed(all, name) ?? {};
      const place = uri.with({ fragment: `L${String((range?.start.line ?? 0) + 1)}` });
      const known = file.children.get(name);
      const item = known?.uri?.fragment === place.fragment ? known : controller.createTestItem(name, name, place);
      if (known && known.description !== label) {
        controller.invalidateTestResults(known);
      }
      item.description = label;
      item.sortText = String(index).padStart(6, "0");
      return item;
    });
    file.children.replace(items);
  }

  /** Opens a file for the server, and waits for its verdicts. */
  async function prove(uri: Uri, token?: CancellationToken): Promise<void> {
    const client = await startClient();
    const document = await workspace.openTextDocument(uri);
    if (document.languageId !== propsLanguage) {
      await languages.setTextDocumentLanguage(document, propsLanguage);
    }
    const listeners: Disposable[] = [];
    await new Promise<void>((resolve, reject) => {
      function look(): void {
        if (verdicts.isDone(uri) || token?.isCancellationRequested) {
          resolve();
        } else if (!client.isRunning()) {
          reject(new Error("the server has stopped"));
        }
      }
      verdicts.onDidChange(look, undefined, listeners);
      client.onDidChangeState(look, undefined, listeners);
      token?.onCancellationRequested(look, undefined, listeners);
      look();
    }).finally(() => {
      Disposable.from(...listeners).dispose();
    });
  }

  async function runFile(run: TestRun, file: TestItem, uri: Uri, request: TestRunRequest): Promise<void> {
    const whole = request.include?.includes(file) ?? true;
    const isAmong = (items: readonly TestItem[] | undefined, { id }: TestItem): boolean =>
      items?.some((item) => item.id === id && item.uri?.with({ fragment: "" }).toString() === file.id) ?? false;
    const chosen = (): TestItem[] => itemsOf(file.children).filter((item) => (whole || isAmong(request.include, item)) && !isAmong(request.exclude, item));
    chosen().forEach((item) => {
      run.started(item);
    });
    await prove(uri, run.token);
    if (run.token.isCancellationRequested) {
      return;
    }
    const all = verdicts.of(uri);
    for (const item of chosen()) {
      const verdict = worstNamed(all, item.id);
      if (verdict) {
        report(run, item, verdict);
      }
    }
    // An error outside the properties must not let the file pass.
    const errors = verdicts.filesUnder(uri).flatMap((each) =>
      languages
        .getDiagnostics(each)
        .filter(({ source, severity, code }) => source === "numprove" && severity === DiagnosticSeverity.Error && code !== "counterexample")
        .filter(({ range }) => each.toString() !== file.id || !all.some((verdict) => verdict.range.contains(range)))
        .map(({ message, range }) => messageAt(message, new Location(each, range))),
    );
    if (errors.length > 0 && (whole || chosen().length === 0)) {
      run.errored(file, errors);
    }
  }

  async function runTests(request: TestRunRequest): Promise<void> {
    const run = controller.createTestRun(request);
    if (!request.include) {
      await discoverAll();
    }
    const files = new Set(request.include?.map((item) => item.parent ?? item) ?? itemsOf(controller.items));
    for (const file of files) {
      if (file.uri && !request.exclude?.includes(file) && !run.token.isCancellationRequested) {
        await runFile(run, file, file.uri, request).catch((error: unknown) => {
          run.errored(file, new TestMessage(String(error)));
        });
      }
    }
    run.end();
  }

  controller.resolveHandler = (item): Promise<void> => (item?.uri ? prove(item.uri) : discoverAll());
  controller.refreshHandler = discoverAll;
  controller.createRunProfile("Prove", TestRunProfileKind.Run, runTests, true);
  const watcher = workspace.createFileSystemWatcher(pattern);
  return Disposable.from(
    controller,
    watcher,
    ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map((event) => event(discover)),
    verdicts.onDidChange(update),
  );
}

/** A property and an invariant may share a name. */
function worstNamed(all: Verdict[], name: string): Verdict | undefined {
  return all.filter((verdict) => verdict.name === name).sort((a, b) => marks.indexOf(a.mark) - marks.indexOf(b.mark))[0];
}

/** The view shows its messages as plain text. */
const plain = (text: string): string => text.replaceAll("`", "");

function messageAt(text: string, location: Location): TestMessage {
  return Object.assign(new TestMessage(plain(text)), { location });
}

function report(run: TestRun, item: TestItem, { mark, message, uri, range }: Verdict): void {
  run.appendOutput(`${workspace.asRelativePath(uri)}: ${plain(message)}\n`.replaceAll("\n", "\r\n"), undefined, item);
  if (mark === "proved") {
    run.passed(item);
  } else {
    // An accepted one is not skipped, which would leave a tick on its file.
    run[mark === "failed" ? "failed" : "errored"](item, messageAt(message, new Location(uri, range)));
  }
}
