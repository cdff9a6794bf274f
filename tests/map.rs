//! Maps from text and from pictures, and what `thorp map` draws.

use proptest::prelude::*;
use thorp::{Command, File, Game};

use crate::support::{Folder, game, new_world, reopen, said, seeded, snapshot};

const THREE: &str = "[map]\ngrid = ['aaabbbccc', 'aaabbbccc']\n[zone.vale]\nkey = 'a'\nname = 'Oak & <Elm>'\n\
    [zone.moor]\nkey = 'b'\n[zone.wood]\nkey = 'c'\nname = 'Secret Wood'\n[clan.elk]\nname = 'Elk'\ntribe = 'Hillfolk'\n[clan.boar]\n";

/// Red, then a soft edge, then blue, over a green band that only blue touches.
fn painted() -> Vec<u8> {
    let color = |x, y| match (x, y) {
        (30.., 15..) => [0, 255, 0],
        (..18, _) => [255, 0, 0],
        (18..21, _) => [128, 0, 128],
        _ => [0, 0, 255],
    };
    let pixels: Vec<u8> = (0..20)
        .flat_map(|y| (0..40).flat_map(move |x| color(x, y)))
        .collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 40, 20);
    encoder.set_color(png::ColorType::Rgb);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&pixels)
        .unwrap();
    file
}

#[test]
fn a_soft_edge_joins_the_nearest_zones_and_a_save_finds_its_picture() {
    let world = "[map]\nzones = 'art/zones.png'\ndetailed = 'art/zones.png'\n[zone.red]\ncolor = '#F00'\n[zone.blue]\ncolor = [0, 0, 255]\n[zone.green]\ncolor = '00ff00'\n";
    let script = "code: look\ntext: <Neighbors(red)>; <Neighbors(blue)>; <IsExplored(red)> <IsExplored(green)>\nExplore(red)\n";
    let folder = Folder::with(&[("g/world.toml", world), ("g/a.osl", script)]);
    folder.write("g/art/zones.png", painted());
    folder
        .thorp("run g --script look --seed 1 --save s.toml")
        .prints("blue; red and green; false false\n");
    folder
        .thorp("run g --script look --world s.toml")
        .prints("blue; red and green; true false\n");
    folder.thorp("map g --world s.toml --out m.png").ends(0);
    assert!(
        std::fs::read(folder.path("m.png"))
            .unwrap()
            .starts_with(b"\x89PNG")
    );
}

#[test]
fn the_picture_names_only_what_is_known_and_keeps_names_as_text() {
    let script = "code: opening\n@start\nCede(moor, elk)\nExplore(vale)\n";
    let folder = Folder::with(&[("g/world.toml", THREE), ("g/a.osl", script)]);
    let names = |flags: &str| {
        folder.thorp(&format!("map g --out m.svg {flags}")).ends(0);
        let svg = folder.read("m.svg");
        svg.split("<title>")
            .skip(1)
            .map(|rest| rest.split("</title>").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(names(""), ["Elk", "Oak &amp; &lt;Elm&gt;", "Hillfolk"]);
    assert_eq!(
        names("--zones"),
        ["Oak &amp; &lt;Elm&gt;", "moor", "Secret Wood"]
    );
    folder
        .thorp("map g --out m.gif")
        .ends(2)
        .reports(".png or .svg");
}

#[test]
fn a_faulty_map_is_refused_with_its_place() {
    let worlds = [
        "[map]\ngrid = [\n  'aa',\n  'a',\n]\n[zone.one]\nkey = 'a'",
        "[map]\ngrid = ['ax']\n[zone.one]\nkey = 'a'",
        "[map]\ngrid = ['aa']\n[zone.one]\nkey = 'a'\nscript = 'gone'\n[zone.two]\nkey = 'b'",
        "[map]\ngrid = ['aa']\n[zone.one]\nkey = 'a'\n[zone.two]\nkey = 'a'\n[zone.three]",
        "[map]\nzones = 'zones.png'\n[zone.one]\ncolor = '#f00'\n[zone.two]\ncolor = [255, 0, 0]\n[zone.three]\ncolor = 'red'",
        "[map]\nzones = 'zone.png'",
        "[map]\nzones = '../zones.png'",
        "[map]\nzones = 'text.png'",
    ];
    let refusals = worlds.map(|world| {
        let files = [
            File::new("world.toml", world),
            File::new("zones.png", painted()),
            File::new("text.png", "not a picture"),
        ];
        Game::load(files).unwrap_err().to_string()
    });
    snapshot("map_errors", &refusals.join("\n\n"));
}

#[test]
fn undo_takes_back_an_expedition_and_a_destroyed_zone_survives_a_save() {
    let game = game(&[
        ("world.toml", THREE),
        (
            "a.osl",
            "code: go\nReveal(vale, 99)\ncode: sink\nDestroy(moor)\ncode: look\ntext: <IsExplored(wood)> <Count(Neighbors(vale))>",
        ),
    ]);
    let mut play = new_world(&game, 1);
    for command in [Command::run("go"), Command::undo(), Command::run("sink")] {
        play.send(command).unwrap();
    }
    let save = play.save().unwrap();
    let mut play = reopen(&game, &save);
    assert_eq!(play.save().unwrap(), save);
    assert_eq!(said(&play.send(Command::run("look")).unwrap()), ["false 0"]);
}

const SETTLING: &str = "foreach c in All('clan) {
  n = d4
  free = All('zone) where NOT it.owner
  if [Settle(c, All('zone), n)] {
    expect [Count(c.zones) = n AND Count(c.zones where it.owner = c AND it in free AND NOT it.wild) = n]
    r = List(First(c.zones))
    foreach z in c.zones {
      foreach o in r { r += Neighbors(o) where it.owner = c }
    }
    expect [Count(r) = n]
  } else {
    expect [NOT c.zones AND free = (All('zone) where NOT it.owner)]
  }
}
text: settled
";

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn settled_land_is_free_and_hangs_together(cells in prop::collection::vec(0..9_u8, 24), seed: u64) {
        let key = |cell: &u8| char::from(b'a' + cell);
        let rows: Vec<String> = cells.chunks(6).map(|row| row.iter().map(key).collect()).collect();
        let mut world = format!("[map]\ngrid = {rows:?}\n[clan.elk]\n[clan.boar]\n[clan.crow]\n");
        for cell in (0..9).filter(|cell| cells.contains(cell)) {
            world += &format!("[zone.zone{cell}]\nkey = '{}'\nwild = {}\n", key(&cell), cell < 2);
        }
        let mut play = new_world(&game(&[("world.toml", &world), ("a.osl", SETTLING)]), seed);
        prop_assert_eq!(said(&play.send(Command::run("a")).unwrap()), ["settled"]);
    }
}

#[test]
fn clear_pixels_are_water_and_deep_samples_are_rounded() {
    // 0x7fff is nearer to 127 than to 128, and 0x00ff to 1 than to 0.
    let pixels: [[u16; 4]; 5] = [
        [0x00ff, 0, 0, 0xffff],
        [0, 0, 0, 0],
        [0, 0x7fff, 0, 0xffff],
        [0, 0, 0xffff, 0xffff],
        [0xffff, 0, 0, 0xffff],
    ];
    let bytes: Vec<u8> = pixels
        .concat()
        .iter()
        .flat_map(|it| it.to_be_bytes())
        .collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 5, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(png::BitDepth::Sixteen);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&bytes).unwrap();
    writer.finish().unwrap();
    for blank in ["[0, 0, 255]", "[[0, 0, 255]]", "['#00f']"] {
        let world = format!(
            "[map]\nzones = 'z.png'\nblank = {blank}\n[zone.west]\ncolor = [1, 0, 0]\n\
             [zone.middle]\ncolor = [0, 127, 0]\n[zone.east]\ncolor = '#f00'\n"
        );
        let script = "code: look\ntext: <Count(Neighbors(middle))>\n";
        let folder = Folder::with(&[("g/world.toml", &world), ("g/a.osl", script)]);
        folder.write("g/z.png", &file);
        folder.thorp("run g --script look --seed 1").prints("0\n");
    }
}

#[test]
fn names_are_shaped_and_missing_letters_are_reported() {
    let outlines = |name: &str| {
        let world = format!("[map]\ngrid = ['aa']\n[zone.vale]\nkey = 'a'\nname = '{name}'\n");
        let folder = Folder::with(&[("g/world.toml", &world)]);
        let warnings = folder.thorp("map g --zones --out m.svg").ends(0).err;
        let picture = folder.read("m.svg");
        let (_, letters) = picture.rsplit_once("</title>").unwrap();
        (letters.to_owned(), warnings)
    };
    // The same two letters in their joined forms.
    assert_eq!(outlines("بب"), outlines("\u{fe91}\u{fe90}"));
    let (_, warnings) = outlines("谷");
    assert!(
        warnings.contains("no font has the letters \"谷\""),
        "{warnings}"
    );
}

#[test]
fn a_font_of_the_games_own_letters_what_the_usual_one_cannot() {
    let world = "[map]\ngrid = ['aa']\n[zone.vale]\nkey = 'a'\nname = 'باب'\n";
    let folder = Folder::with(&[("g/world.toml", world)]);
    let picture = || {
        let ran = folder.thorp("map g --zones --out m.svg").ends(0);
        assert!(!ran.err.contains("no font"), "{}", ran.err);
        folder.read("m.svg")
    };
    let built_in = picture();
    folder.write("g/own.ttf", dejavu::sans_mono::regular());
    assert_ne!(picture(), built_in);
}
