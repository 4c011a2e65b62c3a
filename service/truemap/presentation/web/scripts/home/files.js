// The files that a user drops or chooses. Each is `{ path, file }`.

import { embedded } from "truemap/dom.js";

const suffixes = embedded("suffixes");
const COMPRESSED_FILE = /(?<!\.tar)\.(gz|bz2|xz|zst)$/i; // more likely a table than a mesh

const endsIn = (endings, { path }) => endings.some((ending) => path.toLowerCase().endsWith(ending));
const isMesh = (each) => endsIn(suffixes.meshes, each) && !COMPRESSED_FILE.test(each.path);
const isHidden = ({ path }) => path.split("/").some((part) => part.startsWith(".") || part === "__MACOSX");

async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = entry.createReader();
  const children = [];
  for (;;) {
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return (await Promise.all(children.map(filesUnder))).flat();
    children.push(...some);
  }
}

export const chosenFiles = (files) =>
  [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

export async function droppedFiles({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry());
  return entries.some((entry) => entry?.isDirectory)
    ? (await Promise.all(entries.map(filesUnder))).flat()
    : chosenFiles(files);
}

/** As for the command, ids are paths within the folder, and "./" keeps an archive's name in its members' ids. */
function meshUpload(files) {
  const wanted = files.filter((each) => endsIn([...suffixes.meshes, ...suffixes.sideFiles], each));
  const tops = new Set(wanted.map(({ path }) => path.slice(0, path.indexOf("/") + 1)));
  const [folder] = tops.size === 1 ? tops : [""];
  const parts = wanted.flatMap(({ path, file }) => [
    ["files", file],
    ["names", path.includes("/") ? `./${path.slice(folder.length)}` : path],
  ]);
  const title = folder.slice(0, -1) || (wanted.length === 1 ? wanted[0].path : "meshes");
  return { title, parts, isMeshes: true };
}

/** What to send: a `title`, the form's `parts`, and whether they are meshes. */
export function uploadOf(all) {
  const files = all.filter((each) => !isHidden(each)).sort((a, b) => a.path.localeCompare(b.path));
  if (files.some(isMesh)) return meshUpload(files);
  const metadata = files.length === 2 && files.find(({ file }) => /meta/i.test(file.name));
  const [vectors, ...rest] = files.filter((each) => each !== metadata);
  if (!vectors || rest.length) {
    throw new Error(
      "Give one file of vectors, the Projector's vectors.tsv with its metadata.tsv, or meshes.",
    );
  }
  const parts = [["file", vectors.file]];
  if (metadata) parts.push(["metadata", metadata.file]);
  return { title: vectors.file.name, parts, isMeshes: false };
}
