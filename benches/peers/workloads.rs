//! The same programs in OSL and in Lua, where each prints one number, or in ink.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

pub struct Workload {
    pub name: &'static str,
    pub osl: String,
    pub peer: String,
}

/// A line that both languages read alike.
const NEXT_OMEN: &str = "omen = (omen * 75 + 74) % 65537\n";

/// Ten million turns of arithmetic and branches on global variables.
pub fn rules() -> Workload {
    let start = "omen = 1\ndebt = 7\ngold = 100\nturn = 0\nmood = 0\ncalm = 0\n";
    let settle = "debt = (debt + omen + turn) % 1009\n";
    let osl = format!(
        "{start}while [turn < 10000000] {{\nturn += 1\n{NEXT_OMEN}if [omen % 3 = 0] {{ gold += omen % 10 }}\n\
         else if [omen > 40000 AND gold > 50] {{\ngold -= 5\nmood += 1\n}} else {{ calm += 1 }}\n{settle}}}\n\
         text: <gold + mood + debt + calm>\n"
    );
    let lua = format!(
        "{start}while turn < 10000000 do\nturn = turn + 1\n{NEXT_OMEN}if omen % 3 == 0 then gold = gold + omen % 10\n\
         elseif omen > 40000 and gold > 50 then gold = gold - 5; mood = mood + 1\nelse calm = calm + 1 end\n{settle}end\n\
         print(gold + mood + debt + calm)\n"
    );
    Workload {
        name: "rules",
        osl,
        peer: lua,
    }
}

/// Which of 2,000 scenes are eligible, 10,000 times, with five of 500 variables changed each time.
pub fn pick() -> Workload {
    let mut random = Pcg64::seed_from_u64(1);
    let mut below = |bound: usize| random.random_range(0..bound);
    let mut term = || {
        format!(
            "v{} {} {}",
            below(500),
            ["<", ">", "<=", ">="][below(4)],
            20 + below(60)
        )
    };
    let conditions: Vec<String> = (0..2000)
        .map(|_| [term(), term(), term()].join(" and "))
        .collect();
    let start: String = (0..500)
        .map(|variable| format!("v{variable} = {}\n", below(100)))
        .collect();
    let changes: Vec<String> = (0..100)
        .map(|_| {
            (0..5)
                .map(|_| format!("{NEXT_OMEN}v{} = omen % 100\n", below(500)))
                .collect()
        })
        .collect();
    let rounds = |count: &str| {
        changes
            .iter()
            .map(|change| format!("{change}tally = tally + {count}\n"))
            .collect::<String>()
    };
    let each = |word: &dyn Fn(usize, &str) -> String| {
        conditions
            .iter()
            .enumerate()
            .map(|(scene, test)| word(scene, test))
            .collect::<String>()
    };
    let osl = format!(
        "{start}omen = 1\ntally = 0\nforeach r in Range(1, 100) {{\n{}}}\ntext: <tally>\n{}",
        rounds("Count(EligibleScenes)"),
        each(&|scene, test| format!("scene: s{scene}\n[{test}]\ntext: Scene {scene}.\n")),
    );
    let lua = format!(
        "local function eligible()\nlocal out, n = {{}}, 0\n{}return out\nend\n{start}omen = 1\ntally = 0\nfor r = 1, 100 do\n{}end\nprint(tally)\n",
        each(&|scene, test| format!("if {test} then n = n + 1; out[n] = {scene} end\n")),
        rounds("#eligible()"),
    );
    Workload {
        name: "pick",
        osl,
        peer: lua,
    }
}

/// The richest of 1,000 clans that meet a condition, 20,000 times.
pub fn cast() -> Workload {
    let fields = [
        ("strength", 100),
        ("attitude", 100),
        ("wealth", 10_000),
        ("herds", 100),
        ("magic", 100),
        ("size", 100),
        ("feuds", 100),
    ];
    let fill: String = fields
        .iter()
        .map(|(field, bound)| format!("{NEXT_OMEN}c.{field} = omen % {bound}\n"))
        .collect();
    let spend = "c.wealth = (c.wealth * 7 + 1) % 10000\ntally = tally + c.number\n";
    let osl = format!(
        "omen = 1\nforeach i in Range(1, 1000) {{\nc = Create('clan)\nc.number = i\n{fill}}}\nforeach r in Range(1, 20000) {{\nt = r % 90\n\
         c = Best(All('clan) where it.strength > t AND it.attitude < 60, 'wealth)\n{spend}}}\ntext: <tally>\n"
    );
    let lua = format!(
        "omen, tally = 1, 0\nlocal clans = {{}}\nfor i = 1, 1000 do\nlocal c = {{number = i}}\n{fill}clans[i] = c\nend\n\
         for r = 1, 20000 do\nlocal t, c, most = r % 90, nil, -1\nfor i = 1, #clans do\nlocal e = clans[i]\n\
         if e.strength > t and e.attitude < 60 and e.wealth > most then c, most = e, e.wealth end\nend\n{spend}end\nprint(tally)\n"
    );
    Workload {
        name: "cast",
        osl,
        peer: lua,
    }
}

/// 1,000 scenes, each with three lines, two assignments and four responses, two of them guarded.
pub fn story() -> Workload {
    const WORDS: [&str; 12] = [
        "ford", "elders", "cattle", "winter", "harvest", "the", "feud", "omen", "river", "hills",
        "oath", "gift",
    ];
    let mut random = Pcg64::seed_from_u64(1);
    let mut below = |bound: usize| random.random_range(0..bound);
    let declared = |word: &str| {
        (0..50)
            .map(|variable| format!("{word} v{variable} = {}\n", variable * 2))
            .collect::<String>()
    };
    let (mut osl, mut ink) = (declared("var"), declared("VAR") + "VAR made = 0\n-> s0\n");
    for scene in 0..1000 {
        osl += &format!("scene: s{scene}\nmade += 1\n[made > 500000] return\n");
        ink += &format!("=== s{scene} ===\n~ made = made + 1\n{{made > 500000: -> END}}\n");
        let [first, second, third, fourth, fifth, sixth, labels @ ..] =
            [6, 5, 6, 5, 6, 5, 4, 4, 4, 4].map(|length| {
                (0..length)
                    .map(|_| WORDS[below(WORDS.len())])
                    .collect::<Vec<_>>()
                    .join(" ")
            });
        for (before, after) in [(first, second), (third, fourth), (fifth, sixth)] {
            let variable = below(50);
            osl += &format!("text: {before} <v{variable}> {after}.\n");
            ink += &format!("{before} {{v{variable}}} {after}.\n");
        }
        for _ in 0..2 {
            let assignment = format!(
                "v{} = (v{} + {}) % 100\n",
                below(50),
                below(50),
                1 + below(49)
            );
            osl += &assignment;
            ink += &format!("~ {assignment}");
        }
        for (label, number) in labels.iter().zip(1..) {
            let to = if number == 1 {
                (scene + 1) % 1000
            } else {
                below(1000)
            };
            let guard = (number > 2).then(|| format!("v{} > {}", below(50), 20 + below(60)));
            let [ours, theirs] = guard
                .map(|guard| [format!("[{guard}] "), format!("{{{guard}}} ")])
                .unwrap_or_default();
            osl += &format!("{ours}Response {number}: {label}\n{{ goto s{to} }}\n");
            ink += &format!("+ {theirs}[{label}] -> s{to}\n");
        }
    }
    Workload {
        name: "story",
        osl,
        peer: ink,
    }
}
