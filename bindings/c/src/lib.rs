//! Thorp for C: a few functions that pass the protocol's JSON. `include/thorp.h` is generated from this file.

mod reply;

use std::ffi::{CStr, CString, c_char};
use std::{ptr, slice};

use thorp::{Event, File, Game, Options, Playthrough};

use reply::{Refusal, guarded, reply, reply_or_refusal};

/// A loaded game. Threads may share one.
pub struct ThorpGame(Game);

/// One world of a game, being played. Any thread may use it, but only one at a time.
pub struct ThorpPlaythrough(Option<Playthrough>);

/// One file of a game.
#[repr(C)]
pub struct ThorpFile {
    /// The name of the folder that it comes from, or null. Each folder after the first is a mod.
    pub folder: *const c_char,
    /// Its place within that folder, such as "world.toml" or "scenes/ford.osl".
    pub path: *const c_char,
    /// Its content, text or PNG. It may be null if `length` is 0.
    pub bytes: *const u8,
    /// The number of bytes.
    pub length: usize,
}

/// Reads and checks a game. The reply has its errors, or else its warnings. `*game` becomes the game, or null.
///
/// # Safety
/// Each pointer is null or valid, and `files` has `count` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn thorp_load(
    files: *const ThorpFile,
    count: usize,
    game: *mut *mut ThorpGame,
) -> *mut c_char {
    reply_or_refusal(|| {
        // SAFETY: all of these pointers are the caller's promise.
        let (files, game) = unsafe {
            let game = cleared(game, "`game`")?;
            let files = elements(files, count, "`files`")?
                .iter()
                .map(|file| file.copy());
            (files.collect::<Result<Vec<_>, _>>()?, game)
        };
        let loaded = Game::load(files)?;
        let warnings = loaded
            .warnings()
            .iter()
            .map(|warning| Event::Warning(warning.clone().into()))
            .collect();
        *game = Box::into_raw(Box::new(ThorpGame(loaded)));
        Ok((warnings, false))
    })
}

/// Opens a playthrough: of `save`, which is the `world` of a `saved` event, or of a new world if that is null.
/// `options` is null or JSON, such as {"seed":7}. `*play` becomes the playthrough, or null.
/// Nothing runs until the first command.
///
/// # Safety
/// Each pointer is null or valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn thorp_open(
    game: *const ThorpGame,
    options: *const c_char,
    save: *const c_char,
    play: *mut *mut ThorpPlaythrough,
) -> *mut c_char {
    reply_or_refusal(|| {
        // SAFETY: all of these pointers are the caller's promise.
        let (play, game, options, save) = unsafe {
            (
                cleared(play, "`play`")?,
                game.as_ref(),
                text(options, "`options`")?,
                text(save, "`save`")?,
            )
        };
        let game = game.ok_or_else(|| Refusal::null("`game`"))?;
        let mut options: Options = serde_json::from_str(options.unwrap_or("{}"))
            .map_err(|error| Refusal::Call(format!("these are not options: {error}")))?;
        options.world = save.map(|save| File::new("save", save));
        let opened = Playthrough::open(&game.0, options)?;
        let is_waiting = opened.is_waiting();
        *play = Box::into_raw(Box::new(ThorpPlaythrough(Some(opened))));
        Ok((Vec::new(), is_waiting))
    })
}

/// Carries out one command, such as {"command":"resume"}.
///
/// # Safety
/// Each pointer is null or valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn thorp_send(
    play: *mut ThorpPlaythrough,
    command: *const c_char,
) -> *mut c_char {
    // SAFETY: both pointers are the caller's promise.
    let (play, command) = unsafe { (play.as_mut(), string(command)) };
    let Some(play) = play else {
        return Refusal::null("`play`").into_reply(false);
    };
    match command {
        Some(command) => play.reply_with(|play| play.send_json(command.to_bytes())),
        None => Refusal::null("`command`")
            .into_reply(play.0.as_ref().is_some_and(Playthrough::is_waiting)),
    }
}

/// Frees a reply.
///
/// # Safety
/// It is null, or a reply that has not been changed or freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn thorp_free_reply(reply: *mut c_char) {
    if !reply.is_null() {
        // SAFETY: every reply comes from `CString::into_raw`.
        drop(unsafe { CString::from_raw(reply) });
    }
}

/// Frees a game. Its playthroughs go on working.
///
/// # Safety
/// It is null, or from `thorp_load` and not yet freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn thorp_free_game(game: *mut ThorpGame) {
    // SAFETY: every game comes from `Box::into_raw`.
    unsafe { free(game) }
}

/// Frees a playthrough.
///
/// # Safety
/// It is null, or from `thorp_open` and not yet freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn thorp_free_playthrough(play: *mut ThorpPlaythrough) {
    // SAFETY: every playthrough comes from `Box::into_raw`.
    unsafe { free(play) }
}

impl ThorpPlaythrough {
    /// A panic may leave the world half changed, so it is given up rather than played on or saved.
    fn reply_with(&mut self, send: impl FnOnce(&mut Playthrough) -> Vec<Event>) -> *mut c_char {
        let lost = || {
            Refusal::Call(
                "this playthrough was lost to a bug in Thorp; open its last save".to_owned(),
            )
        };
        let replied = guarded(|| {
            let mut play = self.0.take().ok_or_else(lost)?;
            let events = send(&mut play);
            self.0 = Some(play);
            Ok(reply(&events, None))
        });
        replied.unwrap_or_else(|refusal| refusal.into_reply(false))
    }
}

impl ThorpFile {
    unsafe fn copy(&self) -> Result<File, Refusal> {
        // SAFETY: the fields are null or valid.
        unsafe {
            let path = text(self.path, "a file's `path`")?
                .ok_or_else(|| Refusal::null("a file's `path`"))?;
            let folder = text(self.folder, &format!("`folder` of {path}"))?.unwrap_or_default();
            Ok(File::new(
                path,
                elements(self.bytes, self.length, &format!("`bytes` of {path}"))?,
            )
            .in_folder(folder))
        }
    }
}

/// The place for a result, which holds null until there is one. C may have left it uninitialised.
unsafe fn cleared<'a, T>(place: *mut *mut T, what: &str) -> Result<&'a mut *mut T, Refusal> {
    if place.is_null() {
        return Err(Refusal::null(what));
    }
    // SAFETY: a place that is not null can be written.
    unsafe {
        place.write(ptr::null_mut());
        Ok(&mut *place)
    }
}

unsafe fn elements<'a, T>(first: *const T, count: usize, what: &str) -> Result<&'a [T], Refusal> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(Refusal::null(what)),
        // As when a failed `ftell` gave the length.
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(Refusal::Call(format!("{what} has a negative length")))
        }
        // SAFETY: the caller gives the true count.
        _ => Ok(unsafe { slice::from_raw_parts(first, count) }),
    }
}

unsafe fn string<'a>(start: *const c_char) -> Option<&'a CStr> {
    // SAFETY: a string that is not null ends with a zero byte.
    (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) })
}

unsafe fn text<'a>(start: *const c_char, what: &str) -> Result<Option<&'a str>, Refusal> {
    // SAFETY: as for `string`.
    let text = unsafe { string(start) }.map(CStr::to_str).transpose();
    text.map_err(|_| Refusal::Call(format!("{what} is not UTF-8 text")))
}

unsafe fn free<T>(boxed: *mut T) {
    if !boxed.is_null() {
        // SAFETY: the caller owns the box.
        let boxed = unsafe { Box::from_raw(boxed) };
        let _ = guarded(|| {
            drop(boxed);
            Ok(())
        });
    }
}

#[cfg(test)]
mod tests;
