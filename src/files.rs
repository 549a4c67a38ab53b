//! Reading within a limit, and writing all or nothing.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::Builder;

use crate::report::usage;

/// In lower case, without the dot.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let attempt = || {
        let too_large = || format!("it is larger than the limit of {} MB", limit >> 20);
        let file = File::open(path)?;
        ensure!(file.metadata()?.len() <= limit as u64, too_large());
        // A pipe or a device does not tell its length.
        let mut bytes = Vec::new();
        file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() <= limit, too_large());
        Ok(bytes)
    };
    attempt().with_context(|| format!("cannot read {}", path.display()))
}

/// Puts the whole file in place, or leaves what was there.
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
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(path).map_err(io::Error::from)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses to go on if writing `output` would replace one of the `others`.
pub fn ensure_apart<'a>(
    output: &Path,
    others: impl IntoIterator<Item = Option<&'a Path>>,
) -> Result<()> {
    let resolve = |path: &Path| {
        let in_folder = || {
            let path = std::path::absolute(path).ok()?;
            Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?))
        };
        fs::canonicalize(path).ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
    };
    match others.into_iter().flatten().find(|other| resolve(other) == resolve(output)) {
        Some(other) => Err(usage(format!(
            "writing {} would overwrite {}, which this command also uses",
            output.display(),
            other.display()
        ))),
        None => Ok(()),
    }
}
