export const STYLE = `
:root { color-scheme: light dark; --page: #f4f3f6; --card: #fff; --ink: #1d1a22; --soft: #5a5564; --line: #d6d2dd;
  --edge: #8b8596; --accent: #6a3f62; --on-accent: #fff; --bad: #a31d2a; --bad-page: #fdeff0; --good: #17663c;
  --good-page: #e8f5ed; --note-page: #f6f1e3; --bar: #a98aa3 }
@media (prefers-color-scheme: dark) { :root { --page: #16141a; --card: #211e27; --ink: #eeecf2; --soft: #b0aabb;
  --line: #45404f; --edge: #7d7689; --accent: #d9a9d0; --on-accent: #21121e; --bad: #ffa3ab; --bad-page: #3a1c20;
  --good: #86dba9; --good-page: #183225; --note-page: #34301f; --bar: #8a6c9c } }
* { box-sizing: border-box }
[hidden] { display: none !important }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
body { margin: 0; padding: 1rem; background: var(--page); color: var(--ink); font: 1rem/1.5 system-ui, sans-serif;
  overflow-wrap: anywhere }
main { max-width: 36rem; margin: min(6vh, 4vw) auto; padding: clamp(1rem, 4vw, 2rem); background: var(--card);
  border: 1px solid var(--line); border-radius: .75rem }
h1 { margin: 0 0 .75rem; font-size: 1.4rem; line-height: 1.25 }
h2 { margin: 1.25rem 0 .25rem; font-size: 1.05rem }
p { margin: .5rem 0 }
a { color: var(--accent) }
small, dt, .soft { color: var(--soft) }
code, pre, textarea { font: .875rem/1.5 ui-monospace, monospace }
pre { margin: .75rem 0; padding: .75rem; white-space: pre-wrap; background: var(--page); border-radius: .4rem }
dl { display: grid; grid-template-columns: minmax(7.5rem, 1fr) 2.5fr; gap: .35rem 1rem; margin: .75rem 0 }
dd { margin: 0; white-space: pre-wrap }
.message { padding: .1rem .75rem; white-space: normal; background: var(--page); border-radius: .4rem }
.message .heading { font-weight: 600 }
.message blockquote { margin: .5rem 0; padding-left: .75rem; border-left: 3px solid var(--edge) }
.message table :is(thead, tr) { all: revert }
.message table tr :is(th, td) { display: table-cell; padding: .25rem .5rem .25rem 0; text-align: left; white-space: normal }
dd:has(.message) { grid-column: 1 / -1 }
del { color: var(--soft); display: block }
ins { text-decoration: none; font-weight: 600; display: block }
section { border-top: 1px solid var(--line); margin-top: 1rem }
ol, ul { margin: .5rem 0; padding-left: 1.5rem }
li { margin: .4rem 0 }
details { margin-top: .5rem } summary { padding: .15rem 0; cursor: pointer; color: var(--accent) }

label, legend { display: block; padding: 0; font-weight: 600 }
fieldset { min-width: 0; padding: 0; border: 0 }
.field, fieldset { margin: 1rem 0 0 }
.field small, fieldset > small, .choice small { display: block }
.choice { display: flex; gap: .6rem; padding: .3rem 0; font-weight: 400 }
.choice input { flex: none; width: 1.1rem; height: 1.1rem; margin: .2rem 0 0; accent-color: var(--accent) }
.field :is(input, select, textarea), .drop input { width: 100%; margin-top: .25rem; padding: .55rem .65rem; color: inherit;
  background: var(--card); border: 1px solid var(--edge); border-radius: .4rem }
.field :is(input, select) { height: 2.6rem; font: inherit }
.field textarea { display: block; resize: vertical }
.field [aria-invalid] { border: 2px solid var(--bad) }
.mistake { margin: .25rem 0 0; color: var(--bad); font-size: .9rem }
.buttons { display: flex; flex-wrap: wrap; align-items: center; gap: .75rem; margin-top: 1.25rem }
button, .button { flex: 1; padding: .7rem 1rem; font: inherit; font-weight: 600; color: var(--ink); background: none;
  border: 1px solid var(--edge); border-radius: .4rem; cursor: pointer; text-align: center; text-decoration: none;
  white-space: nowrap }
button.main, .button.main { color: var(--on-accent); background: var(--accent); border-color: var(--accent) }
button.danger { color: var(--bad); border-color: var(--bad) }
.problem, .notice { margin: 1rem 0; padding: .5rem 1rem; border-radius: .4rem; background: var(--note-page) }
.problem { color: var(--bad); background: var(--bad-page) }
.done { color: var(--good); background: var(--good-page); font-weight: 600 }
.drop { margin-top: 1rem; padding: 2.5rem 1rem; text-align: center; border: 2px dashed var(--soft); border-radius: .75rem;
  cursor: pointer }
progress { width: 100%; height: 1.5rem; margin-top: 1rem; accent-color: var(--accent) }
.copy { display: flex; align-items: center; gap: .5rem; margin: .5rem 0; padding: .4rem .4rem .4rem .75rem;
  background: var(--page); border-radius: .4rem }
.copy code { flex: 1; padding: .3rem 0; user-select: all }
.copy button, td button, header button { flex: none; padding: .25rem .7rem; font-size: .875rem }
.badge { display: inline-block; padding: 0 .55rem; font-size: .8rem; font-weight: 600; white-space: nowrap;
  background: var(--page); border-radius: 1rem }
.badge.good { color: var(--good); background: var(--good-page) }
.badge.bad { color: var(--bad); background: var(--bad-page) }
.badge.waiting { background: var(--note-page) }
.unseen, .skip:not(:focus) { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }

.console { display: grid; grid-template-columns: 12rem minmax(0, 1fr); align-items: start; gap: 1rem 1.5rem;
  max-width: 76rem; margin: auto }
.console main { max-width: none; margin: 0 }
.console :is(main, section) > p:not(.notice) { max-width: 44rem }
.console section { margin-top: 1.75rem }
.console h1 + section { border: 0; margin: 0 }
.console dl { grid-template-columns: minmax(6rem, 11rem) minmax(60%, 1fr) }
.console :is(.field, .choice) { max-width: 38rem }
.console .wide .field { max-width: none }
.console .buttons :is(button, .button) { flex: none; padding: .5rem 1rem }
header { grid-column: 1 / -1; display: flex; flex-wrap: wrap; align-items: center; gap: .25rem .75rem }
header strong { flex: 1 1 8rem; padding-left: .75rem; font-size: 1.1rem }
nav p { margin: 0 0 .25rem .75rem; color: var(--soft); font-size: .75rem; font-weight: 600; letter-spacing: .05em;
  text-transform: uppercase }
nav ul { margin: 0 0 1.25rem; padding: 0; list-style: none }
nav li { margin: 0 }
nav a { display: block; padding: .35rem .75rem; color: inherit; text-decoration: none; border-radius: .4rem }
nav a:hover { background: var(--card) }
nav a[aria-current] { color: var(--on-accent); background: var(--accent) }
table { width: 100%; margin: .75rem 0; border-collapse: collapse; font-size: .925rem }
th { color: var(--soft); font-size: .8rem; text-align: left; white-space: nowrap }
th, td { padding: .5rem 1rem .5rem 0; border-bottom: 1px solid var(--line) }
td:not([data-label]) { padding-right: 0; text-align: right; white-space: nowrap }
td small { display: block }
.dotted { overflow-wrap: break-word }
tbody tr:last-child td { border-bottom: 0 }
td[data-label=Status], td[data-label=Who] { min-width: 8rem }
time { white-space: nowrap }
.row { display: grid; grid-template-columns: repeat(auto-fit, minmax(8.25rem, 1fr)); align-items: start; gap: 0 .75rem }
.row .field { margin-top: .5rem; font-size: .9rem }
.rule { padding: .25rem 1rem .75rem; border: 1px solid var(--line); border-radius: .5rem }
.rule .row + .row { grid-template-columns: repeat(auto-fit, minmax(7.25rem, 1fr)) }
.rule legend { padding: 0 .35rem }
.columns { display: grid; grid-template-columns: repeat(auto-fill, minmax(13rem, 1fr)); gap: 0 1rem }
.qr { display: block; width: 15rem; max-width: 100%; margin: 1rem 0; border-radius: .5rem }
figure { margin: 1rem 0 } figcaption { display: flex; justify-content: space-between; gap: 1rem; color: var(--soft); font-size: .8rem }
.plot { display: block; width: 100%; height: 7rem; border-bottom: 1px solid var(--edge); fill: var(--bar) }
.plot .failed { fill: var(--bad) }
@media (max-width: 52rem) {
  .console { grid-template-columns: minmax(0, 1fr); gap: .75rem; padding: .75rem }
  header strong, nav p { margin-left: 0; padding-left: 0 }
  nav ul { display: flex; flex-wrap: wrap; gap: .3rem; margin-bottom: .5rem }
  nav a { padding: .3rem .6rem; font-size: .875rem; background: var(--card) }
  thead { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }
  tbody tr { display: block; padding: .5rem 0; border-bottom: 1px solid var(--line) }
  tbody tr:last-child { border-bottom: 0 }
  td { display: grid; grid-template-columns: 6.5rem minmax(0, 1fr); padding: .1rem 0; border: 0 }
  td::before { content: attr(data-label); color: var(--soft) }
  td:not([data-label]) { text-align: left }
  td:has(> div:empty) { display: none }
}
`;
