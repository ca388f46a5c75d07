//! Replacing a file's contents all at once or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::Path;

use tempfile::NamedTempFile;

/// Gives the file at `path` the contents that `write` writes. A symbolic link stays a link, and
/// the file keeps its permissions. If anything fails, the file is as it was.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let original = fs::metadata(&path)?;
    let folder = path.parent().filter(|_| original.is_file());
    let folder = folder.ok_or_else(|| io::Error::other("it is not a regular file"))?;

    // A rename is atomic only within one file system, so the new file starts beside the old.
    let new = NamedTempFile::new_in(folder)?;
    let mut out = BufWriter::new(new.as_file());
    write(&mut out)?;
    let file = out.into_inner().map_err(io::IntoInnerError::into_error)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Few users may give a file away, and formatting should not fail for the others.
        fchown(file, None, Some(original.gid())).ok();
        fchown(file, Some(original.uid()), None).ok();
    }
    file.set_permissions(original.permissions())?;
    file.sync_all()?;
    new.persist(&path)?;
    Ok(())
}
