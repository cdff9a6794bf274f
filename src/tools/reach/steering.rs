//! The guards on the way to what is sought, by whose distances a search steers.
//!
//! Those of rank 0 stand before a target, or before something that leads to its script. Those of the
//! next rank stand before a store into something that these read, and so on.

use std::collections::VecDeque;

use super::gauge::{Gauge, is_condition};
use super::relevance::Holder;
use crate::base::{Map, ScriptId, Set, Span, with_stack};
use crate::compile::{Expr, Hook, Key, Node, Op, Pc, Program};
use crate::tools::links::{self, Spot, Turn, way_to};

const LAST_RANK: u32 = 3;
const MOST_AIMS: usize = 600;
/// These are measured after every move, so they must be few.
const MOST_STANDING_AIMS: usize = 24;
const MOST_JOINED: usize = 16;

/// A guard, and how it is to come out.
pub(super) struct Aim {
    pub gauge: Gauge,
    pub span: Span,
    pub wanted: bool,
    pub rank: u32,
    pub when: When,
    /// Whether it is a condition as the writer wrote it, which `reach` may quote.
    pub is_quotable: bool,
    /// What it reads, as `stores` numbers them.
    pub reads: Vec<usize>,
}

/// When an aim is measured.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum When {
    At(Spot),
    /// After every move, as the staging of this script or else by itself.
    Standing(Option<ScriptId>),
}

#[derive(Default)]
pub(super) struct Steering {
    pub aims: Vec<Aim>,
    pub at: Map<Spot, Vec<usize>>,
    pub standing: Vec<usize>,
    /// The stores into what the guards read. How many of them a move runs may be a sign of progress.
    pub stores: Map<Spot, usize>,
}

struct Planner<'p> {
    program: &'p Program,
    steering: Steering,
    known: Map<(When, Span, bool), usize>,
    writers: Map<Holder, Vec<Spot>>,
    links_to: Map<ScriptId, Vec<Spot>>,
    followed: Set<Holder>,
    /// Each with its rank.
    unvisited: VecDeque<(Spot, u32)>,
    visited: Set<Spot>,
}

impl Steering {
    pub fn of(program: &Program, targets: &Set<Spot>, goal: Option<&Expr>) -> Steering {
        let mut planner = Planner {
            program,
            steering: Steering::default(),
            known: Map::default(),
            writers: writers(program),
            links_to: Map::default(),
            followed: Set::default(),
            unvisited: targets.iter().map(|&spot| (spot, 0)).collect(),
            visited: Set::default(),
        };
        for link in links::links(program) {
            planner.links_to.entry(link.to).or_default().push(link.from);
        }
        if let Some(goal) = goal {
            planner.aim_at(When::Standing(None), goal, true, 0);
        }
        while let Some((spot, rank)) = planner.unvisited.pop_front() {
            if planner.visited.insert(spot) && planner.steering.aims.len() < MOST_AIMS {
                planner.visit(spot, rank);
            }
        }
        planner.steering
    }
}

impl Planner<'_> {
    fn visit(&mut self, spot @ (id, pc): Spot, rank: u32) {
        let script = self.program.script(id);
        if script.hooks.contains(&Hook::Test) {
            return;
        }
        for (at, turn) in way_to(script, pc).into_iter().rev() {
            match turn {
                Turn::Test(condition, wanted) => {
                    self.aim_at(When::At((id, at)), condition, wanted, rank);
                }
                Turn::Contest(contest, ..) => {
                    self.follow(Holder::Property(contest.skill), rank);
                    let op = &script.code[at as usize].op;
                    op.for_each_expr(&mut |expr| self.follow_reads(Some(id), expr, rank));
                }
                Turn::Choice(_) => {}
            }
        }
        if rank > 0 {
            self.aim_at_value(spot, rank);
        }
        let needs = script.offer.needs.iter().map(|(condition, _)| condition);
        for condition in script.condition.iter().chain(needs) {
            self.aim_at(When::Standing(Some(id)), condition, true, rank);
        }
        for &from in self.links_to.get(&id).into_iter().flatten() {
            self.unvisited.push_front((from, rank));
        }
    }

    /// The conditions in what a store works out, as in `marks = Rich + Famous`.
    fn aim_at_value(&mut self, spot @ (id, pc): Spot, rank: u32) {
        let program = self.program;
        let instruction = &program.script(id).code[pc as usize];
        let mut conditions = Vec::new();
        instruction.op.for_each_expr(&mut |expr| {
            conditions_in(program, expr, &mut conditions);
            self.follow_reads(Some(id), expr, rank);
        });
        if let Op::Call { script: called, .. } = instruction.op {
            for (pc, instruction) in (0 as Pc..).zip(&program.script(called).code) {
                if matches!(instruction.op, Op::Return(_)) {
                    self.unvisited.push_back(((called, pc), rank));
                }
            }
        }
        for condition in &conditions {
            for wanted in [true, false] {
                self.aim_at(When::At(spot), condition, wanted, rank);
            }
        }
        self.aim_at_all(&[When::At(spot), When::Standing(None)], &conditions, rank);
    }

    fn aim_at(&mut self, when: When, condition: &Expr, wanted: bool, rank: u32) {
        let id = match when {
            When::At((id, _)) | When::Standing(Some(id)) => Some(id),
            When::Standing(None) => None,
        };
        self.follow_reads(id, condition, rank);
        let reads = Holder::read_by(self.program, id, condition).into_iter();
        let reads: Vec<usize> = reads
            .filter_map(|holder| {
                self.followed
                    .get_index_of(&within(self.program, id, holder))
            })
            .collect();
        let mut occasions = vec![when];
        // It may be long before the guard is come to, and progress must show meanwhile.
        if matches!(when, When::At(_)) && rank <= 1 && self.stands_alone(condition) {
            occasions.push(When::Standing(None));
        }
        for (position, when) in occasions.into_iter().enumerate() {
            let aim = self.add(when, (condition.span, wanted), rank, |program| {
                Gauge::new(program, condition, wanted)
            });
            if let Some(aim) = aim {
                aim.reads.clone_from(&reads);
                aim.is_quotable |= position == 0 && aim.gauge.is_certain();
            }
        }
    }

    /// Aims at all of some conditions at once, which no one guard asks for.
    fn aim_at_all(&mut self, occasions: &[When], conditions: &[&Expr], rank: u32) {
        let [first, .., last] = conditions else {
            return;
        };
        let is_standing = conditions
            .iter()
            .all(|condition| self.stands_alone(condition));
        for &when in occasions {
            if conditions.len() <= MOST_JOINED && (is_standing || matches!(when, When::At(_))) {
                let span = Span {
                    end: first.span.start,
                    start: last.span.start,
                    ..first.span
                };
                self.add(when, (span, true), rank.saturating_sub(1), |program| {
                    Gauge::All(
                        conditions
                            .iter()
                            .map(|part| Gauge::new(program, part, true))
                            .collect(),
                    )
                });
            }
        }
    }

    fn add(
        &mut self,
        when: When,
        (span, wanted): (Span, bool),
        rank: u32,
        gauge: impl FnOnce(&Program) -> Gauge,
    ) -> Option<&mut Aim> {
        let steering = &mut self.steering;
        if let Some(&known) = self.known.get(&(when, span, wanted)) {
            return steering.aims.get_mut(known);
        }
        let number = steering.aims.len();
        match when {
            When::At(spot) => steering.at.entry(spot).or_default().push(number),
            When::Standing(_) if rank > 1 || steering.standing.len() == MOST_STANDING_AIMS => {
                return None;
            }
            When::Standing(_) => steering.standing.push(number),
        }
        self.known.insert((when, span, wanted), number);
        steering.aims.push(Aim {
            gauge: gauge(self.program),
            span,
            wanted,
            rank,
            when,
            is_quotable: false,
            reads: Vec::new(),
        });
        steering.aims.last_mut()
    }

    fn follow_reads(&mut self, id: Option<ScriptId>, expr: &Expr, rank: u32) {
        for holder in Holder::read_by(self.program, id, expr) {
            self.follow(within(self.program, id, holder), rank);
        }
    }

    fn follow(&mut self, holder: Holder, rank: u32) {
        if rank >= LAST_RANK || !self.followed.insert(holder) {
            return;
        }
        let program = self.program;
        let mut guards = Vec::new();
        for &spot @ (id, pc) in self.writers.get(&holder).into_iter().flatten() {
            self.steering.stores.insert(spot, self.followed.len() - 1);
            self.unvisited.push_back((spot, rank + 1));
            if rank == 0
                && let Some((_, Turn::Test(guard, true))) = way_to(program.script(id), pc).last()
            {
                guards.push(*guard);
            }
        }
        self.aim_at_all(&[When::Standing(None)], &guards, rank + 1);
    }

    /// Whether a condition reads nothing of a script that is running.
    fn stands_alone(&self, condition: &Expr) -> bool {
        let mut is_local = self.program.reads(condition).has_locals;
        let parts = self.program.parts_of(condition);
        is_local |= parts.iter().any(|part| matches!(part.node, Node::Take(_)));
        !is_local
    }
}

/// The same few scratch variables serve in every script, and seldom to pass anything on.
fn within(program: &Program, id: Option<ScriptId>, holder: Holder) -> Holder {
    let own = |id, name| Some(Holder::Local(id, program.script(id).scratch_slot(name)?));
    match (id, holder) {
        (Some(id), Holder::Scratch(name)) => own(id, name).unwrap_or(holder),
        _ => holder,
    }
}

fn conditions_in<'p>(program: &Program, expr: &'p Expr, found: &mut Vec<&'p Expr>) {
    match &expr.node {
        _ if is_condition(program, expr) => found.push(expr),
        Node::Where(..) | Node::Prose(_) => {}
        _ => with_stack(|| expr.for_each_child(&mut |child| conditions_in(program, child, found))),
    }
}

fn writers(program: &Program) -> Map<Holder, Vec<Spot>> {
    let mut writers = Map::<Holder, Vec<Spot>>::default();
    for id in program.script_ids() {
        for (pc, instruction) in (0..).zip(&program.script(id).code) {
            let mut written = Vec::new();
            match &instruction.op {
                Op::Set(variable, _) => written.push(Holder::of(program, id, *variable)),
                Op::Hold(slot, _) | Op::Call { result: slot, .. } => {
                    written.push(Holder::local(program, id, *slot));
                }
                Op::Assign(assignment) => match assignment.keys.last() {
                    Some(Key::Named(key)) => written.push(Holder::Property(key.name)),
                    _ => written.extend(
                        assignment
                            .root
                            .variable
                            .map(|root| Holder::of(program, id, root)),
                    ),
                },
                _ => {}
            }
            for holder in written {
                writers
                    .entry(within(program, Some(id), holder))
                    .or_default()
                    .push((id, pc));
            }
        }
    }
    writers
}
