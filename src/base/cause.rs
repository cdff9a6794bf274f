//! The sorts of error that a host can tell apart.

/// Why something failed. The place that knows best says so first, and the layers around it only
/// fill in what has not been said.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Syntax,
    UnknownName,
    BadSource,
    BadSettings,
    BadWorld,
    BadTranslation,
    CutSave,
    NewerSave,
    BadCommand,
    BadAnswer,
    StaleAnswer,
    GameOver,
    ScriptFailed,
    Limit,
}

impl Cause {
    /// What a host sees. Hosts compare these, so none may ever change.
    pub fn code(self) -> &'static str {
        match self {
            Cause::Syntax => "syntax",
            Cause::UnknownName => "unknown-name",
            Cause::BadSource => "bad-source",
            Cause::BadSettings => "bad-settings",
            Cause::BadWorld => "bad-world",
            Cause::BadTranslation => "bad-translation",
            Cause::CutSave => "cut-save",
            Cause::NewerSave => "newer-save",
            Cause::BadCommand => "bad-command",
            Cause::BadAnswer => "bad-answer",
            Cause::StaleAnswer => "stale-answer",
            Cause::GameOver => "game-over",
            Cause::ScriptFailed => "script-failed",
            Cause::Limit => "limit",
        }
    }
}
