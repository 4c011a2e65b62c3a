// Tables as text that a spreadsheet shows as text. The guard is that of `tables/spreadsheets.py`.

const UNSAFE = /^'*[=+\-@\s]|\s$/;

function cellText(value) {
  if (typeof value !== "string") return String(value ?? "");
  const text = UNSAFE.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export const delimited = (rows, delimiter) =>
  rows.map((cells) => `${cells.map(cellText).join(delimiter)}\r\n`).join("");
