//! Reading within a limit, and writing all or nothing.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::Builder;

use crate::report::usage;
use crate::signals;

/// Windows allows none of these in a file's name.
pub const FORBIDDEN: &str = "\"*:<>?\\|";

/// In lower case, without the dot.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The usual name for what is made from a file: its own, with this extension, in this folder.
pub fn named_after(path: &Path, extension: &str) -> PathBuf {
    PathBuf::from(path.file_stem().unwrap_or_default()).with_added_extension(extension)
}

pub fn ensure_extension(path: &Path, wanted: &str) -> Result<()> {
    ensure!(extension(path) == wanted, usage(format!("{} must end in .{wanted}", path.display())));
    Ok(())
}

/// The file of the same name with this extension, in lower case unless it is there in another.
pub fn beside(path: &Path, wanted: &str) -> PathBuf {
    let usual = path.with_extension(wanted);
    let find = || {
        let entries = fs::read_dir(std::path::absolute(path).ok()?.parent()?).ok()?;
        let others = entries.flatten().map(|entry| path.with_file_name(entry.file_name()));
        others.filter(|it| it.file_stem() == path.file_stem() && extension(it) == wanted).min()
    };
    if usual.exists() { usual } else { find().unwrap_or(usual) }
}

/// Refuses a pipe or a device, which might keep us waiting for ever.
pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let is_odd = fs::metadata(path).is_ok_and(|it| !it.is_file());
    ensure!(!is_odd, "cannot read {}: it is not a plain file", path.display());
    read_file_or_pipe(path, limit)
}

pub fn read_if_present(path: &Path, limit: usize) -> Result<Option<Vec<u8>>> {
    path.exists().then(|| read(path, limit)).transpose()
}

pub fn read_file_or_pipe(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let attempt = || {
        let too_large = || format!("it is larger than the limit of {} MB", limit >> 20);
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        ensure!(length <= limit as u64, too_large());
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length as usize).ok().context("there is not enough memory")?;
        // A pipe does not tell its length.
        file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() <= limit, too_large());
        Ok(bytes)
    };
    attempt().with_context(|| format!("cannot read {}", path.display()))
}

pub fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot make the folder {}", path.display()))
}

/// Puts the whole file in place, or leaves what was there and nothing else.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || {
        // A link stays a link, and what it points to is replaced.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let former = fs::metadata(&path).ok();
        if let Some(former) = &former {
            ensure!(former.is_file(), "it is not a plain file");
            ensure!(!former.permissions().readonly(), "it is read-only");
        }
        let folder = path.parent().filter(|it| it.is_dir()).context("its folder does not exist")?;
        // Made like any new file, since a temporary one would be private to its owner.
        let mut draft = Builder::new().make_in(folder, |name| File::create_new(name))?;
        if let Some(former) = former {
            draft.as_file().set_permissions(former.permissions())?;
        }
        draft.as_file_mut().write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(path).map_err(io::Error::from)?;
        Ok(())
    };
    signals::hold_during(attempt).with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses to go on if writing `output` would replace one of the `others`.
///
/// A hard link needs no care, since `write` leaves a file's other names as they were.
pub fn ensure_apart(
    output: &Path,
    others: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    let resolve = |path: &Path| {
        let in_folder = || {
            let path = std::path::absolute(path).ok()?;
            Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?))
        };
        fs::canonicalize(path).ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
    };
    match others.into_iter().find(|other| resolve(other.as_ref()) == resolve(output)) {
        Some(other) => Err(usage(format!(
            "writing {} would overwrite {}, which this command also uses",
            output.display(),
            other.as_ref().display()
        ))),
        None => Ok(()),
    }
}
