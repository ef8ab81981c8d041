export const STYLE = `
:root { color-scheme: light dark; --page: #f4f3f6; --card: #fff; --ink: #1d1a22; --soft: #5a5564; --line: #d6d2dd;
  --accent: #6a3f62; --on-accent: #fff; --bad: #a31d2a; --bad-page: #fdeff0; --good: #17663c; --note-page: #f6f1e3 }
@media (prefers-color-scheme: dark) { :root { --page: #16141a; --card: #211e27; --ink: #eeecf2; --soft: #b0aabb;
  --line: #45404f; --accent: #d9a9d0; --on-accent: #21121e; --bad: #ffa3ab; --bad-page: #3a1c20; --good: #86dba9;
  --note-page: #34301f } }
* { box-sizing: border-box }
body { margin: 0; padding: 1rem; background: var(--page); color: var(--ink); font: 1rem/1.5 system-ui, sans-serif }
main { max-width: 36rem; margin: min(6vh, 4vw) auto; padding: clamp(1rem, 4vw, 2rem); background: var(--card);
  border: 1px solid var(--line); border-radius: .75rem; overflow-wrap: anywhere }
h1 { margin: 0 0 .75rem; font-size: 1.4rem; line-height: 1.25 }
h2 { margin: 1.25rem 0 .25rem; font-size: 1rem }
p { margin: .5rem 0 }
a { color: var(--accent) }
small, dt, .soft { color: var(--soft) }
dl { display: grid; grid-template-columns: minmax(7.5rem, 1fr) 2.5fr; gap: .35rem 1rem; margin: .75rem 0 }
dd { margin: 0; white-space: pre-wrap }
del { color: var(--soft); display: block }
ins { text-decoration: none; font-weight: 600; display: block }
section { border-top: 1px solid var(--line); margin-top: 1rem }
label, legend { display: block; margin-top: 1rem; padding: 0; font-weight: 600 }
fieldset { margin: 1rem 0 0; padding: 0; border: 0 }
legend { margin: 0 }
fieldset label { margin: 0; padding: .3rem 0; font-weight: 400 }
input[type=radio] { margin: 0 .6rem 0 0; accent-color: var(--accent) }
input:not([type=radio]), select { width: 100%; margin-top: .25rem; padding: .65rem; font: inherit; font-weight: 400; color: inherit;
  background: var(--card); border: 1px solid var(--soft); border-radius: .4rem }
ol, ul { margin: .5rem 0; padding-left: 1.5rem }
li { margin: .4rem 0 }
details { margin-top: .5rem } summary { cursor: pointer; color: var(--accent) }
.buttons { display: flex; gap: .75rem; margin-top: 1.5rem }
button { flex: 1; padding: .75rem; font: inherit; font-weight: 600; color: var(--ink); background: none;
  border: 1px solid var(--soft); border-radius: .4rem; cursor: pointer }
button.main { color: var(--on-accent); background: var(--accent); border-color: var(--accent) }
.problem, .notice { margin: 1rem 0; padding: .5rem 1rem; border-radius: .4rem; background: var(--note-page) }
.problem { color: var(--bad); background: var(--bad-page) }
.drop { padding: 2.5rem 1rem; text-align: center; border: 2px dashed var(--soft); border-radius: .75rem; cursor: pointer }
progress { width: 100%; height: 1.5rem; margin-top: 1rem; accent-color: var(--accent) }
.done { color: var(--good); font-weight: 600 }
`;
