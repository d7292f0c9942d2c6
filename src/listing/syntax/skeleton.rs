//! The text that a new algorithm starts from.

use crate::listing::signatures::{BuiltIn, Event, Kind, Signature};

/// A short listing for an interface, which reads and runs as it is. It tells everyone of each request, and its comments
/// say what is left to write.
pub fn skeleton(signature: &Signature) -> String {
    let Signature { name, instance, requests, indications, kind, .. } = signature;
    let (parameters, inherited) = match *name {
        "UniformTerminatingReliableBroadcast" => (", with sender s", ""),
        "EpochConsensus" => (", with timestamp ets and leader ℓ", " | state"),
        _ => ("", ""),
    };
    let is_logged = name.starts_with("Logged");
    let (used, below, send) = match kind {
        Kind::BuiltIn(BuiltIn::Broadcast) => {
            ("PerfectPointToPointLinks", "pl", "forall q ∈ Π do trigger ⟨ pl, Send | q,")
        }
        Kind::Shared | Kind::BuiltIn(BuiltIn::PerfectDetector) => ("EventuallyPerfectFailureDetector", "◇P", ""),
        _ if requests.is_empty() => ("PerfectFailureDetector", "P", ""),
        _ if is_logged => ("StubbornBestEffortBroadcast", "sb", "trigger ⟨ sb, Broadcast |"),
        _ => ("BestEffortBroadcast", "beb", "trigger ⟨ beb, Broadcast |"),
    };
    let mut text = format!(
        "Algorithm: My algorithm\nImplements: {name}, instance {instance}{parameters}.\nUses:\n    {used}, instance {below}.\n\n\
         upon event ⟨ {instance}, Init{inherited} ⟩ do\n    // Give each variable its first value, as in heard := ∅\n"
    );
    for request in *requests {
        let tag = if request.name == "Broadcast" { "DATA".into() } else { request.name.to_ascii_uppercase() };
        let message = [&[&*tag], request.values.unwrap_or_default()].concat().join(", ");
        text += &format!("\nupon event {} do\n    {send} [{message}] ⟩\n", written(instance, request));
        text += &format!("\nupon event ⟨ {below}, Deliver | p, [{message}] ⟩ do\n    // Act on what p has sent.\n");
    }
    if requests.is_empty() {
        let report = if below == "P" { "Crash" } else { "Suspect" };
        text += &format!("\nupon event ⟨ {below}, {report} | p ⟩ do\n    // Act on what the detector says of p.\n");
    }
    if is_logged {
        text += "\nupon event ⟨ Recovery ⟩ do\n    // Get back with retrieve(x) what was saved with store(x).\n";
    }
    text += "\n// To tell the layer above, write in one of the rules:\n";
    for indication in indications.iter().filter(|indication| indication.name != "Proposed") {
        text += &format!("//     trigger {}\n", written(instance, indication));
    }
    text
}

/// An event with the usual names of its values.
pub fn written(instance: &str, Event { name, values }: &Event) -> String {
    match values.unwrap_or(&["p", "m"]) {
        [] => format!("⟨ {instance}, {name} ⟩"),
        values => format!("⟨ {instance}, {name} | {} ⟩", values.join(", ")),
    }
}
