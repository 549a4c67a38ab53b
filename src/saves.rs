//! Where a saved game is kept.

use std::env;
use std::path::{Path, PathBuf, is_separator};

use anyhow::{Context, Result};
use rushlight_engine::format::SLOTS;

use crate::files;
use crate::wording::hexadecimal;

/// Names a folder to use instead of the user's data folder.
const FOLDER_VARIABLE: &str = "RUSHLIGHT_SAVES";
/// Leaves room for the rest of the file's name on any system.
const NAME_LIMIT: usize = 40;

#[derive(Clone)]
pub struct SaveFile {
    pub path: PathBuf,
    /// The folder that we make at the first save, unless the user chose the file.
    folder: Option<PathBuf>,
}

impl SaveFile {
    /// `identity` keeps games of the same name apart. `ending` is the rest of the file's name.
    pub fn new(chosen: Option<&Path>, name: &str, identity: &[u8], ending: &str) -> Result<Self> {
        if let Some(path) = chosen {
            return Ok(SaveFile { path: path.to_owned(), folder: None });
        }
        let folder = env::var_os(FOLDER_VARIABLE)
            .filter(|folder| !folder.is_empty())
            .map(PathBuf::from)
            .or_else(|| Some(dirs::data_dir()?.join("rushlight")))
            .context("there is no home folder to keep saves in: name a file with --save")?;
        // A title must not lead to another folder, or be refused as a name.
        let is_barred = |it| is_separator(it) || cfg!(windows) && files::FORBIDDEN.contains(it);
        let name = String::from_iter(name.replace(is_barred, "-").chars().take(NAME_LIMIT));
        let path = folder.join(format!("{name}-{}{ending}", hexadecimal(identity)));
        Ok(SaveFile { path, folder: Some(folder) })
    }

    /// Slot 1 is this file, and slot 2 of `cave.sav` is `cave.2.sav`.
    pub fn slot(&self, slot: u8) -> SaveFile {
        let mut path = self.path.clone();
        if slot != 1 {
            path.set_extension(slot.to_string());
            path.add_extension(self.path.extension().unwrap_or_default());
        }
        SaveFile { path, folder: self.folder.clone() }
    }

    pub fn slots(&self) -> impl Iterator<Item = (u8, SaveFile)> {
        (1..=SLOTS).map(|slot| (slot, self.slot(slot)))
    }

    /// `None` if nothing has been saved yet.
    pub fn read(&self) -> Result<Option<Vec<u8>>> {
        files::read_if_present(&self.path, crate::image::FILE_LIMIT)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        if let Some(folder) = &self.folder {
            files::make_folder(folder)?;
        }
        files::write(&self.path, bytes)
    }
}
