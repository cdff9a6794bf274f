//! Built-ins that ask the player.

use crate::base::{Form, QuestionKind};
use crate::interpreter::{Group, builtin};

pub(super) const GROUP: Group = Group {
    title: "Questions",
    builtins: &[
        builtin!(ChooseYesNo("prompt") ASKS, "Asks for yes or no, and gives `true` or `false`.",
            "ChooseYesNo(\"Raid?\")" => "true", form Form::Question(QuestionKind::YesNo)),
        builtin!(ChooseName("prompt", "default?") ASKS, "Asks for a text. An empty answer takes \
            the default.",
            "ChooseName(\"Our name?\", \"Elk\")" => "Elk", form Form::Question(QuestionKind::Name)),
        builtin!(ChooseNumber("prompt", "least", "most") ASKS, "Asks for a number within two \
            bounds, whole if both of them are.",
            "ChooseNumber(\"How many?\", 1, 9)" => "2", form Form::Question(QuestionKind::Number)),
        builtin!(ChooseFrom("prompt", "list") ASKS, "Asks for one element, by its position. An \
            empty list gives `nothing` unasked.",
            "ChooseFrom(\"Who goes?\", All('person))" => "Orm", form Form::Question(QuestionKind::From)),
    ],
};
