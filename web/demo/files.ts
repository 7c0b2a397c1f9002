/** Text from a chosen file, a dropped file or a sample. */

const MAX_BYTES = 40e6;

export async function readTextFile(file: File): Promise<string> {
  if (file.size > MAX_BYTES) throw new Error(`${file.name} is larger than ${MAX_BYTES / 1e6} MB.`);
  // Unlike `File.text()`, a FileReader honours a UTF-16 byte-order mark.
  const reader = new FileReader();
  reader.readAsText(file, "utf-8");
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  const text = reader.result as string | null;
  if (text === null) throw new Error(`${file.name} could not be read. Is it a folder?`);
  if (text.includes("\0") || text.startsWith("%PDF-")) {
    throw new Error(
      `${file.name} is not a plain text file. Copy its text and paste it, or save it as UTF-8 text.`,
    );
  }
  if (text.includes("\ufffd")) {
    throw new Error(`${file.name} has characters that cannot be read as UTF-8 or UTF-16. Save it as UTF-8.`);
  }
  if (!text.trim()) throw new Error(`${file.name} is empty.`);
  return text;
}

export async function fetchSample(name: string): Promise<string> {
  const response = await fetch(`samples/${name}`);
  if (!response.ok) throw new Error(`The sample ${name} could not be loaded (HTTP ${response.status}).`);
  return response.text();
}

/** Calls `onFile` with a file chosen in `input` or dropped on `zone`. */
export function acceptFiles(zone: HTMLElement, input: HTMLInputElement, onFile: (file: File) => void): void {
  input.onchange = () => {
    if (input.files?.length) onFile(input.files[0]);
    // Lets the same file be chosen again.
    input.value = "";
  };
  zone.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("dropping");
  };
  zone.ondragleave = () => zone.classList.remove("dropping");
  zone.ondrop = (event) => {
    zone.classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    onFile(event.dataTransfer.files[0]);
  };
}

export function saveFile(name: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text]));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
