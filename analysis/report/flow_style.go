package report

// flowStyle takes its colours from VS Code's theme, and elsewhere from the system's.
const flowStyle = `
body {
  --paper: var(--vscode-editor-background, Canvas);
  --ink: var(--vscode-editor-foreground, CanvasText);
  --faint: color-mix(in srgb, var(--ink) 72%, var(--paper));
  --rule: var(--vscode-contrastBorder, color-mix(in srgb, var(--ink) 28%, var(--paper)));
  --card: color-mix(in srgb, var(--ink) 6%, var(--paper));
  --money: var(--vscode-textLink-foreground, #2a7ade);
  --good: var(--vscode-charts-green, #2e8b3d);
  --bad: var(--vscode-errorForeground, #d73a3a);
  --doubt: var(--vscode-editorWarning-foreground, #b08000);
  --mono: var(--vscode-editor-font-family, ui-monospace), monospace;
  margin: 0; padding: 14px 20px; background: var(--paper); color: var(--ink);
  font: 13px/1.5 var(--vscode-font-family, system-ui), sans-serif; overflow-wrap: anywhere;
}
h1 { margin: 0; font-size: 18px; font-weight: 600; }
h2 { margin: 16px 0 0; padding-top: 10px; border-top: 1px solid var(--rule); font-size: 14px; font-weight: 600; }
p { margin: 8px 0; }
pre { margin: 4px 0; font: 12px var(--mono); color: var(--faint); white-space: pre-wrap; }
code { padding: 1px 4px; border-radius: 4px; background: var(--card); color: inherit; font: 12px var(--mono); }
dl { display: flex; gap: 8px; margin: 4px 0; }
dt { flex: 0 0 66px; color: var(--faint); overflow-wrap: normal; }
dd { margin: 0; }
dd code, .failure code { display: inline-block; }
figure { margin: 12px 0; overflow-x: auto; }
.badge { margin-left: 6px; padding: 1px 9px; border: 1px solid; border-radius: 10px; font-size: 11px; vertical-align: 2px; }
.passed, .gain { color: var(--good); }
.failed, .loss { color: var(--bad); }
.undecided { color: var(--doubt); }
.faint { color: var(--faint); font-weight: 400; }
.failure { padding-left: 10px; border-left: 3px solid var(--bad); }
.notice { display: none; color: var(--doubt); }
.stale .notice { display: block; position: fixed; z-index: 1; top: 8px; right: 20px; background: var(--paper); }
.stale main { opacity: .35; }
.stale .badge, .stale .summary { visibility: hidden; }
svg { display: block; font: 12px var(--mono); }
text { fill: currentColor; text-anchor: middle; }
.side { text-anchor: start; font-family: var(--vscode-font-family, system-ui), sans-serif; }
.account { font-weight: 700; }
.card { fill: var(--card); stroke: var(--rule); }
.divider, .lifeline { stroke: var(--rule); }
.lifeline { stroke-dasharray: 3 4; }
.posting { color: var(--money); fill: currentColor; }
.posting text { font-weight: 700; stroke: var(--paper); stroke-width: 6px; paint-order: stroke; }
.shaft { fill: none; stroke: currentColor; stroke-width: 2; }
.banner rect { fill: color-mix(in srgb, currentColor 10%, var(--paper)); stroke: currentColor; }
`
