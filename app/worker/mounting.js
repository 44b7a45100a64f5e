/**
 * Puts a folder of the origin's private file system under SQLite. storage.py evaluates this function.
 * Its result gives up the files again, which only one worker can have open.
 * @param {any} FS Emscripten's file system.
 * @param {string} name The folder's name in both.
 * @param {string[]} files
 * @param {boolean} create
 */
async (FS, name, files, create) => {
  const [EIO, ENOENT, ENOSPC] = [29, 44, 51];
  const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle(name, { create });
  /** @type {Map<string, FileSystemSyncAccessHandle>} */
  const handles = new Map();
  const close = () => {
    for (const handle of handles.values()) handle.close();
  };
  try {
    for (const file of files) {
      handles.set(file, await (await folder.getFileHandle(file, { create: true })).createSyncAccessHandle());
    }
  } catch (error) {
    close();
    throw error;
  }

  /**
   * Any other exception would pass through SQLite and end the interpreter.
   * @param {(...values: any[]) => unknown} operation
   */
  const guarded =
    (operation) =>
    (/** @type {unknown[]} */ ...values) => {
      try {
        return operation(...values);
      } catch (error) {
        throw new FS.ErrnoError(/** @type {Error} */ (error).name === "QuotaExceededError" ? ENOSPC : EIO);
      }
    };

  const directory = FS.mkdir(`/${name}`);
  const plain = directory.node_ops;
  for (const [file, handle] of handles) {
    FS.writeFile(`/${name}/${file}`, "");
    const { node } = FS.lookupPath(`/${name}/${file}`);
    const { getattr } = node.node_ops;
    node.node_ops = {
      getattr: guarded(() => ({ ...getattr(node), size: handle.getSize() })),
      setattr: guarded((_, { size }) => size === undefined || handle.truncate(size)),
    };
    node.stream_ops = {
      read: guarded((_, heap, from, length, at) => handle.read(heap.subarray(from, from + length), { at })),
      write: guarded((_, heap, from, length, at) => {
        // Some browsers tell of a full disk only by the count.
        if (handle.write(heap.subarray(from, from + length), { at }) === length) return length;
        throw new DOMException("", "QuotaExceededError");
      }),
      llseek: guarded((stream, offset, whence) => offset + [0, stream.position, handle.getSize()][whence]),
      fsync: guarded(() => handle.flush() ?? 0),
    };
  }
  // SQLite may delete a journal that it has played back. It takes an empty one, or ENOENT, for success.
  const empty = guarded((_, file) => handles.get(file)?.truncate(0));
  const unlink = (/** @type {unknown[]} */ ...values) => {
    empty(...values);
    throw new FS.ErrnoError(ENOENT);
  };
  directory.node_ops = { ...plain, unlink };
  return () => {
    close();
    directory.node_ops = plain;
    for (const file of files) FS.unlink(`/${name}/${file}`);
    FS.rmdir(`/${name}`);
  };
};
