//! A menu that the player can never leave.

use super::Lints;
use crate::base::fault;
use crate::compile::{Menu, Op, Pc, Script};

impl Lints<'_> {
    pub(super) fn endless_menus(&mut self) {
        for script in &self.program.scripts {
            for (pc, instruction) in (0..).zip(&script.code) {
                if let Op::Menu(menu) = &instruction.op
                    && is_endless(script, menu, pc)
                {
                    let fault = fault!(
                        menu.responses[0].span =>
                        "every response of this menu asks it again, so the player cannot leave it";
                        "`ask again` means the innermost menu; to go back to an outer one, put it \
                         after an `afterwards:` line"
                    );
                    self.warn("endless-menu", fault);
                }
            }
        }
    }
}

/// A menu whose responses can all be hidden or locked is skipped once they are.
fn is_endless(script: &Script, menu: &Menu, question: Pc) -> bool {
    let mut responses = menu.responses.iter();
    let one_stays = responses.any(|response| {
        let may_go = response.once.is_some() || response.guard.is_some();
        !may_go && response.each.is_none() && response.needs.is_empty()
    });
    let asks_again = |body: Pc| {
        let is_plain = |op: &&Op| {
            matches!(
                op,
                Op::Say(..) | Op::Cue(..) | Op::Remember(..) | Op::Set(..) | Op::Assign(_)
            )
        };
        let mut ops = script.code[body as usize..].iter().map(|it| &it.op);
        matches!(ops.find(|op| !is_plain(op)), Some(Op::Repeat(to)) if *to == question)
    };
    one_stays
        && menu
            .responses
            .iter()
            .all(|response| asks_again(response.body))
}
