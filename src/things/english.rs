//! The articles and plurals of English. A translation has its own rules in its PO file.

use crate::base::fold;

/// Words whose plural no rule gives. A compound such as "musk ox" goes by its last word.
const IRREGULAR_WORDS: &str = "ox=oxen louse=lice die=dice life=lives foot=feet quiz=quizzes \
    genus=genera corpus=corpora cactus=cacti fungus=fungi radius=radii magus=magi \
    nucleus=nuclei stimulus=stimuli alumnus=alumni incubus=incubi succubus=succubi \
    homunculus=homunculi sarcophagus=sarcophagi larva=larvae alga=algae vertebra=vertebrae \
    datum=data stratum=strata bacterium=bacteria criterion=criteria phenomenon=phenomena \
    axis=axes oasis=oases crisis=crises basis=bases nemesis=nemeses matrix=matrices \
    vertex=vertices vortex=vortices codex=codices appendix=appendices cherub=cherubim \
    seraph=seraphim passer-by=passers-by passerby=passersby";

/// The same for the ends of words, as in "ferryman". The first that fits is taken.
const IRREGULAR_ENDINGS: &str = "human=humans talisman=talismans shaman=shamans \
    ottoman=ottomans caiman=caimans german=germans man=men person=people \
    child=children mouse=mice woodlouse=woodlice mongoose=mongooses goose=geese tooth=teeth \
    forefoot=forefeet golf=golfs gulf=gulfs lf=lves knife=knives wife=wives leaf=leaves \
    sheaf=sheaves loaf=loaves thief=thieves hoof=hooves dwarf=dwarves scarf=scarves \
    wharf=wharves potato=potatoes tomato=tomatoes hero=heroes echo=echoes veto=vetoes \
    torpedo=torpedoes volcano=volcanoes mosquito=mosquitoes cargo=cargoes embargo=embargoes \
    domino=dominoes grotto=grottoes mango=mangoes tornado=tornadoes ysis=yses thesis=theses \
    gnosis=gnoses quy=quies stomach=stomachs monarch=monarchs triarch=triarchs \
    oligarch=oligarchs epoch=epochs eunuch=eunuchs loch=lochs";

const REGULAR_WORDS: &str = "roman norman";

const UNCHANGING_WORDS: &str = "moose elk bison buffalo swine cattle kine grouse cod salmon trout \
    carp pike squid offspring series species aurochs gallows bellows barracks crossroads means \
    news clothes trousers breeches scissors shears tongs people children men women oxen geese \
    teeth feet mice lice dice";
const UNCHANGING_ENDINGS: &str = "sheep deer fish folk aircraft spacecraft";

/// From one of these on, a noun stays as it is: "heaps of straw", "men-at-arms".
const JOINTS: [&str; 9] = [
    " to ", " for ", " of ", " with ", " in ", " on ", "-of-", "-in-", "-at-",
];

/// A silent `h`.
const VOWEL_SOUNDS: &str = "hour heir honest hono";
/// A vowel that is said as "you" or "won".
const CONSONANT_SOUNDS: &str = "eu ew once ouija ubi uk unani uni ura ure uri uro usa use usu \
    ute uti uto uvu";
/// "un-" before an `i` is said as it is spelt.
const NEGATIONS: &str = "unid unim unin unir";

/// Singular nouns that end as plurals do, beside those in "ss", "us", "is" and "os".
const SINGULARS_IN_S: &str = "alias atlas axis bias canvas cutlas gas lens pancreas summons \
    yes biceps series species aurochs gallows bellows barracks crossroads means";

const PLURALS_IN_OTHER_ENDINGS: &str = "people children men women oxen geese teeth feet mice lice \
    dice cattle menus emus tutus gurus skis taxis kiwis bikinis pianos photos solos banjos logos \
    silos halos ponchos";

const PAIRS: &str = "boots shoes sandals slippers clogs gloves gauntlets mittens socks stockings \
    greaves bracers spurs earrings trousers breeches leggings pants scissors shears tongs pliers \
    spectacles goggles manacles shackles skis";

/// What is measured and not counted. "ale" and "stone" can be either, so they are not here.
const MASSES: &str = "water milk blood bread butter honey flour sugar salt rice porridge meat \
    sand mud dust soot gravel rubble hay straw firewood charcoal gunpowder tallow oil ink gold \
    silver money armour armor furniture jewellery jewelry luggage clothing food moss";

const POSSESSIVES: &str = "my your his her its our their";

/// How a noun is counted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Singular,
    /// "broken tiles".
    Plural,
    /// "boots".
    Pair,
    /// "water".
    Mass,
}

pub(crate) fn number_of(noun: &str) -> Number {
    let (_, word, _) = around_head(noun);
    let word = word.to_ascii_lowercase();
    let is_listed = |list: &str| list.split(' ').any(|listed| listed == word);
    if is_listed(PAIRS) {
        Number::Pair
    } else if is_plural(&word) {
        Number::Plural
    } else if is_listed(MASSES) || fold(noun).starts_with("some ") {
        Number::Mass
    } else {
        Number::Singular
    }
}

fn is_plural(word: &str) -> bool {
    let is_listed = |list: &str| list.split(' ').any(|listed| listed == word);
    let has_singular_ending = ["ss", "us", "is", "os", "'s"]
        .iter()
        .any(|end| word.ends_with(end));
    let has_plural_ending = word.len() > 2 && word.ends_with('s') && !has_singular_ending;
    is_listed(PLURALS_IN_OTHER_ENDINGS) || (has_plural_ending && !is_listed(SINGULARS_IN_S))
}

/// "Orm's hammer" and "your father's sword", but not "smith's hammer", which is a kind of one.
pub(crate) fn starts_with_owner(words: &str) -> bool {
    let Some((first, _)) = words.split_once(' ') else {
        return false;
    };
    let is_genitive = |word: &str| {
        ["'s", "’s", "s'", "s’"]
            .iter()
            .any(|end| word.ends_with(end))
    };
    let mut name = words
        .split(' ')
        .take_while(|word| word.starts_with(char::is_uppercase));
    name.any(is_genitive) || POSSESSIVES.split(' ').any(|known| fold(first) == known)
}

pub(crate) fn takes_an(words: &str) -> bool {
    let first = words.split([' ', '-']).next().unwrap_or_default();
    let first = first.trim_start_matches(|c: char| !c.is_alphanumeric());
    let word = fold(first);
    let starts = |list: &str| list.split(' ').any(|start| word.starts_with(start));
    if first.starts_with(|c: char| c.is_ascii_digit()) {
        return number_takes_an(first);
    } else if first.len() == 1 {
        // A lone letter is said by its name, as in "an X" and "a U-turn".
        return "aefhilmnorsx".contains(&*word);
    }
    let letter = unicode_normalization::UnicodeNormalization::nfd(&*word).next();
    let is_vowel = letter.is_some_and(|letter| "aeiouæœ".contains(letter));
    starts(VOWEL_SOUNDS)
        || starts(NEGATIONS)
        || (is_vowel && word != "one" && !starts(CONSONANT_SOUNDS))
}

/// Eight, eleven and eighteen, and so many thousands or millions.
fn number_takes_an(number: &str) -> bool {
    let digits = number.bytes().take_while(u8::is_ascii_digit).count();
    number.starts_with('8')
        || (digits % 3 == 2 && (number.starts_with("11") || number.starts_with("18")))
}

pub(crate) fn plural(noun: &str) -> String {
    let (before, word, rest) = around_head(noun);
    if word.is_empty() || is_plural(&word.to_ascii_lowercase()) {
        return noun.to_owned();
    }
    let plural = plural_of_word(&word.to_ascii_lowercase());
    [before, &in_the_case_of(word, &plural), rest].concat()
}

/// The word that a noun's number goes by, with what stands before and after it.
fn around_head(noun: &str) -> (&str, &str, &str) {
    let joint = JOINTS.iter().filter_map(|joint| noun.find(joint)).min();
    let (head, rest) = noun.split_at(joint.unwrap_or(noun.trim_end().len()));
    let start = head.rfind(' ').map_or(0, |space| space + 1);
    let (before, word) = head.split_at(start);
    (before, word, rest)
}

fn plural_of_word(word: &str) -> String {
    let last = word.rsplit('-').next().unwrap_or(word);
    let is_listed = |list: &str| list.split(' ').any(|listed| listed == last);
    let replaced = |(one, many): (&str, &str)| Some([word.strip_suffix(one)?, many].concat());
    if is_listed(UNCHANGING_WORDS) || UNCHANGING_ENDINGS.split(' ').any(|it| word.ends_with(it)) {
        return word.to_owned();
    }
    let whole = pairs(IRREGULAR_WORDS).find(|(one, _)| *one == last || *one == word);
    let ending = || pairs(IRREGULAR_ENDINGS).find(|(one, _)| word.ends_with(one));
    let irregular = whole.or_else(ending).filter(|_| !is_listed(REGULAR_WORDS));
    if let Some(plural) = irregular.and_then(replaced) {
        return plural;
    }
    let hisses = ["s", "x", "z", "ch", "sh"]
        .iter()
        .any(|end| word.ends_with(end));
    match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => format!("{stem}ies"),
        _ if hisses => format!("{word}es"),
        _ => format!("{word}s"),
    }
}

fn pairs(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split(' ').filter_map(|pair| pair.split_once('='))
}

/// Gives a plural the capitals of the word that it was made from.
fn in_the_case_of(word: &str, plural: &str) -> String {
    let is_shouted = word.len() > 1 && !word.contains(|c: char| !c.is_uppercase());
    if is_shouted {
        return plural.to_ascii_uppercase();
    }
    let mut originals = word.chars();
    let cased = plural.chars().map(|letter| match originals.next() {
        Some(original) if original.is_ascii_uppercase() => letter.to_ascii_uppercase(),
        _ => letter,
    });
    cased.collect()
}

#[cfg(test)]
mod tests {
    use super::{Number, number_of, plural, starts_with_owner, takes_an};

    #[test]
    fn plurals() {
        let cases = "ox=oxen|box=boxes|musk ox=musk oxen|Ox=Oxen|OX=OXEN|tooth=teeth|booth=booths|\
            potato=potatoes|piano=pianos|foot=feet|life=lives|wolf=wolves|roof=roofs|oaf=oafs|\
            blouse=blouses|ferryman=ferrymen|Woman=Women|human=humans|Roman=Romans|sheep=sheep|\
            reindeer=reindeer|berry=berries|day=days|torch=torches|monarch=monarchs|\
            heap of straw=heaps of straw|man-at-arms=men-at-arms|she-wolf=she-wolves|\
            person=people|épée=épées|=";
        for (one, many) in cases.split('|').filter_map(|case| case.split_once('=')) {
            assert_eq!(plural(one), many);
        }
    }

    #[test]
    fn numbers() {
        let cases = [
            (
                Number::Singular,
                "cutlass|lens|walrus|rack of tools|bellows|glass of water|oasis",
            ),
            (Number::Plural, "broken tiles|teeth|keys to the city|Ashes"),
            (Number::Pair, "boots|iron tongs"),
            (Number::Mass, "water|holy water|some cheese"),
        ];
        for (number, nouns) in cases {
            for noun in nouns.split('|') {
                assert_eq!(number_of(noun), number, "{noun}");
            }
        }
    }

    #[test]
    fn owners() {
        assert!(
            ["Orm's hammer", "Old Orm’s hammer", "your boots"]
                .into_iter()
                .all(starts_with_owner)
        );
        assert!(
            !["smith's hammer", "Orm's", "Dane axe"]
                .into_iter()
                .any(starts_with_owner)
        );
    }

    #[test]
    fn articles() {
        let with_an = "ox|hour|Heir|umbrella|uninvited guest|onerous task|urn|usher|épée|8|11|\
            18000|X-ray|\"old\" friend";
        for words in with_an.split('|') {
            assert!(takes_an(words), "{words}");
        }
        let with_a = "cow|house|unicorn|university|ewe|one-eyed man|used cart|usurper|U-turn|110|";
        for words in with_a.split('|') {
            assert!(!takes_an(words), "{words}");
        }
    }
}
