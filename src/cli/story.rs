//! A run told on the terminal: a sentence per step, then where everyone stands and the verdicts.

use std::io::{self, Write};

use crate::interface::View;
use crate::scenario::Run;
use crate::scene::costs::costs;
use crate::scene::text::plain;
use crate::scene::{Chart, Frame, annotations, sentence, titles, verdicts};

pub fn tell(run: &Run, out: &mut impl Write) -> io::Result<()> {
    let (scene, chart) = (run.scene(), Chart::of(run));
    for heading in [scene.title(), scene.name()].into_iter().flatten() {
        writeln!(out, "== {} ==", printable(&heading))?;
    }
    let (title, stack) = (scene.setup.title(), &scene.setup.stack);
    let title = title.split(", without ").next().unwrap_or_default();
    writeln!(out, "{}, {} processes", printable(title), scene.setup.processes)?;
    for safeguard in scene.setup.without() {
        writeln!(out, "Without {safeguard}: {}", titles::purpose(stack, safeguard).instead)?;
    }
    for (layer, index) in stack.layers.iter().zip(0..).filter(|(layer, _)| layer.own.is_some()) {
        for warning in annotations::warnings(&layer.listing) {
            writeln!(out, "Warning: {}, {}", titles::layer_title(stack, index), printable(&warning.to_string()))?;
        }
    }
    writeln!(out)?;
    let (mut captions, mut remarks) = (run.captions().iter().peekable(), run.remarks().iter().peekable());
    for frame in std::iter::successors(Some(Frame::at(run, &chart, 0)), Frame::next) {
        let step = frame.number();
        if step > 0 || !frame.world().opening.is_empty() {
            writeln!(out, "{step:>5}  {}", plain(&sentence::tell(&frame)))?;
        }
        while let Some(remark) = remarks.next_if(|remark| remark.step == step) {
            writeln!(out, "    !  {}", remark.kind)?;
        }
        while let Some(caption) = captions.next_if(|caption| caption.step == step) {
            writeln!(out, "    {}  {}", if caption.is_question { '?' } else { '>' }, printable(&caption.text))?;
            for choice in &caption.choices {
                writeln!(out, "       [{}] {}", if choice.right { 'x' } else { ' ' }, printable(&choice.text))?;
            }
        }
    }
    let end = Frame::at(run, &chart, run.steps().len());
    outcome(&end, out)?;
    judgement(&end, out)
}

fn outcome(frame: &Frame, out: &mut impl Write) -> io::Result<()> {
    let (world, judge) = (frame.world(), &frame.now.judge);
    writeln!(out, "\nProcesses")?;
    for p in world.setup.everyone().iter() {
        let listed = |items: Vec<String>| items.join(", ");
        let holds = match world.setup.view() {
            View::Decision => judge.decision(p).map_or("undecided".into(), |decision| format!("decided {decision}")),
            View::Log => format!("log [{}]", listed(judge.log(p).iter().map(|it| it.entry.text.to_string()).collect())),
            View::Operations => format!("reads [{}]", listed(judge.reads(p).map(ToString::to_string).collect())),
            View::Membership => format!("views [{}]", listed(judge.views(p).map(ToString::to_string).collect())),
        };
        let state = if world.is_up(p) {
            frame.waiting(p).map_or(String::new(), |need| format!(", waits for {}", plain(&need)))
        } else {
            ", down".into()
        };
        writeln!(out, "  {:<4}{holds}{state}", p.to_string())?;
    }
    let costs = costs(frame);
    writeln!(out, "  {} sent, {} in flight, {}", costs[0], world.network.len(), costs[1..].join(", "))
}

fn judgement(frame: &Frame, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "\nProperties")?;
    for row in verdicts::properties(frame) {
        let aside = verdicts::aside(&row).map(|aside| format!("({aside})"));
        let notes: Vec<String> = aside.into_iter().chain(row.findings.iter().map(told)).collect();
        writeln!(
            out,
            "{}",
            format!("  {:<21}{:<10}{}", row.property.name(), row.status.name(), notes.join(" ")).trim_end()
        )?;
    }
    writeln!(out, "\nAssumptions")?;
    for row in verdicts::assumptions(frame) {
        let findings: Vec<String> = row.findings.iter().map(told).collect();
        let standing = if findings.is_empty() { "kept".into() } else { format!("broken    {}", findings.join(" ")) };
        writeln!(out, "  {:<21}{standing}", row.assumption.name())?;
    }
    Ok(())
}

fn told(finding: &verdicts::Finding) -> String {
    let steps: Vec<String> = finding.steps.iter().map(|step| format!("step {step}")).collect();
    let steps = if steps.is_empty() { String::new() } else { format!(" ({})", steps.join(", ")) };
    format!("{}{steps}.", plain(&finding.text))
}

/// A caption from someone else's file must not be able to steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
