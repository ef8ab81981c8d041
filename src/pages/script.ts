/** The pages work without it: it only reveals the buttons that copy the text before them. */
export const COPY_SCRIPT = `
for (const button of document.querySelectorAll(".copy button")) {
  button.hidden = !navigator.clipboard;
  button.onclick = async () => {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = "Copied";
  };
}
`;
