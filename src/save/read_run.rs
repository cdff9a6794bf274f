//! Reads the waiting run of a save, in either format.

use super::read::WorldReader;
use super::waiting::format1::Landmarks;
use super::waiting::{
    self, CONSTRUCTS, Operand, SavedFrame, SavedLoop, SavedRun, Shape, ShapeLine, WaitingPlace,
};
use crate::base::toml_input::{Fields, Item};
use crate::base::{MAX_WHOLE, Map, Outcome, ScriptId, Value, series};
use crate::interpreter::Run;

const COUNT: std::ops::RangeInclusive<i64> = 0..=MAX_WHOLE;

impl<'a> WorldReader<'a> {
    pub fn run(&mut self, item: Item<'a>) -> Outcome {
        let mut fields = item.fields()?;
        self.saved.was_interrupted = true;
        let last_named = fields
            .take("last_named")
            .map_or(Ok(Value::Nothing), |person| self.value(person))?
            .as_entity();
        let is_hook = fields.take("hook").map_or(Ok(false), Item::truth)?;
        let mut shapes = Map::default();
        for shape in fields.table("shapes")? {
            let mut lines = Vec::new();
            for line in shape.items()? {
                let mut fields = line.fields()?;
                lines.push(shape_line(&mut fields)?);
                fields.finish()?;
            }
            if let Some(script) = self.program.script_with_key(self.renames.apply(shape.key)) {
                shapes.insert(script, Shape::new(lines));
            }
        }
        let frames = fields
            .need("frames")?
            .items()?
            .map(|frame| self.frame(frame))
            .collect::<Outcome<Vec<_>>>()?;
        if let Some(frames) = frames.into_iter().collect() {
            let saved = SavedRun {
                frames,
                shapes,
                is_hook,
            };
            match waiting::resume(self.program, &saved, &self.renames, &mut self.saved.world) {
                Ok((run, repairs)) => {
                    self.saved.run = Run { last_named, ..run };
                    self.saved.repairs = repairs;
                }
                Err(lost) => self
                    .faults
                    .push(lost.at(item.span()).warning("run-dropped")),
            }
        }
        fields.finish()
    }

    /// `None` if its script is gone.
    fn frame(&mut self, item: Item<'a>) -> Outcome<Option<SavedFrame>> {
        let mut fields = item.fields()?;
        let name = fields.need("script")?;
        let script = self.script(name.text()?, name.span(), "the run that was waiting in it");
        let place = match item.get("fingerprint") {
            Some(_) => WaitingPlace::Format1(landmarks(&mut fields)?),
            None => WaitingPlace::InShape {
                line: fields.need("line")?.whole(1..=MAX_WHOLE)? as usize - 1,
                question: fields.whole_or("question", 1..=MAX_WHOLE, 1)? as usize - 1,
            },
        };
        let frame = SavedFrame {
            script: script.unwrap_or(ScriptId(0)),
            place,
            locals: fields
                .list("locals")?
                .into_iter()
                .map(|local| self.local(local))
                .collect::<Outcome<_>>()?,
            held: fields
                .list("held")?
                .into_iter()
                .map(|held| self.operand(held))
                .collect::<Outcome<_>>()?,
            loops: fields
                .list("loops")?
                .into_iter()
                .map(|each| self.saved_loop(each))
                .collect::<Outcome<_>>()?,
        };
        fields.finish()?;
        Ok(script.and(Some(frame)))
    }

    fn local(&mut self, item: Item<'a>) -> Outcome<(String, Value)> {
        let mut fields = item.fields()?;
        Ok((
            fields.need("name")?.text()?.to_owned(),
            self.optional_value(&mut fields)?,
        ))
    }

    fn operand(&mut self, item: Item<'a>) -> Outcome<Operand> {
        let mut fields = item.fields()?;
        let code = fields.need("of")?.text()?.to_owned();
        let words = text_or_empty(&mut fields, "words")?;
        Ok(Operand {
            code,
            words,
            value: self.optional_value(&mut fields)?,
        })
    }

    fn saved_loop(&mut self, item: Item<'a>) -> Outcome<SavedLoop> {
        let mut fields = item.fields()?;
        let name = fields.need("name")?.text()?.to_owned();
        let listed = fields.need("rest")?;
        let rest = self.value(listed)?;
        if !matches!(rest, Value::List(_)) {
            return Err(listed.must_be("a list"));
        }
        Ok(SavedLoop {
            name,
            rest,
            item: self.optional_value(&mut fields)?,
        })
    }
}

pub(super) fn shape_line(fields: &mut Fields) -> Outcome<ShapeLine> {
    let is = fields.need("is")?;
    let Some(&(construct, _)) = CONSTRUCTS
        .iter()
        .find(|(_, word)| is.text().is_ok_and(|is| is == *word))
    else {
        return Err(is.must_be(&series(CONSTRUCTS.map(|(_, word)| word), "or")));
    };
    Ok(ShapeLine {
        construct,
        depth: fields.whole_or("depth", COUNT, 0)? as usize,
        number: fields.whole_or("number", 0..=u32::MAX.into(), 0)? as u32,
        name: text_or_empty(fields, "name")?,
        code: text_or_empty(fields, "code")?,
        words: text_or_empty(fields, "words")?,
        id: text_or_empty(fields, "id")?,
        is_remembered: fields.take("remembered").map_or(Ok(false), Item::truth)?,
        asks: fields.texts("asks")?,
    })
}

fn landmarks(fields: &mut Fields) -> Outcome<Landmarks> {
    Ok(Landmarks {
        fingerprint: fields.need("fingerprint")?.text()?.to_owned(),
        stop: fields.need("stop")?.whole(COUNT)? as usize,
        within: labels(fields.list("within")?)?,
        menu: labels(fields.list("menu")?)?,
        says: text_or_empty(fields, "says")?,
        // The second number counted the responses that kept their numbers, which decide nothing.
        rival: fields
            .list("rival")?
            .first()
            .map_or(Ok(0), |labels| labels.whole(COUNT))? as usize,
    })
}

fn labels(items: Vec<Item>) -> Outcome<Vec<String>> {
    let mut labels = Vec::new();
    for item in items {
        let mut fields = item.fields()?;
        fields.take("number");
        labels.push(fields.need("label")?.text()?.to_owned());
        fields.finish()?;
    }
    Ok(labels)
}

fn text_or_empty(fields: &mut Fields, key: &'static str) -> Outcome<String> {
    Ok(fields.take(key).map_or(Ok(""), Item::text)?.to_owned())
}
