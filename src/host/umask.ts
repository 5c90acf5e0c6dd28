let inherited = 0o022;

/** Whatever we create from now on is private to the user. */
export function keepFilesPrivate(): void {
  inherited = process.umask(0o077);
}

/** For files that are the user's to share, and for programs that we start on their behalf. */
export function withUserUmask<Result>(work: () => Result): Result {
  const ours = process.umask(inherited);
  try {
    return work();
  } finally {
    process.umask(ours);
  }
}
