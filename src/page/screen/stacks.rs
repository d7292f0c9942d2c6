//! Choosing what runs: an algorithm by its chapter, a module for each of its layers, and a stack to compare it with.

use strum::VariantArray;

use super::Page;
use super::part::{Menu, Part, Role, block, button, group, heading, item, maybe, row, several, words};
use crate::interface::Interface;
use crate::listing::library::{self, Chapter, Shelved};
use crate::listing::{Listing, Stack, syntax};
use crate::page::action::{Action, Change, Code, Look};
use crate::page::state::{Tab, Written};
use crate::scenario::are_comparable;
use crate::scenario::swap::{self, Place, Swap};
use crate::scene::text::{clipped, one_line};
use crate::sim::{Algorithm, Setup};

/// Of the user's listings that fit a place, older ones than these are not offered.
const MOST_OF_ONES_OWN: usize = 8;

/// A module that a place could have.
struct Choice {
    value: String,
    label: String,
    swap: Swap,
    is_in_use: bool,
}

/// The menu of algorithms, and one for what the algorithm runs over. On the side that is compared, they choose for that.
pub fn menus(page: &Page, beside: Option<&'static dyn Interface>) -> Part {
    let (setup, stack) = (page.frame.setup(), page.frame.stack());
    let place = main_place(stack);
    let (name, label) =
        if page.is_ours { ("algorithm", "Algorithm") } else { ("compared", "The algorithm to compare with") };
    let mut menu = Menu { name, label, ..Menu::default() };
    let top = stack.recipe.algorithm.filter(|top| top.is_algorithm && is_usual_but_for(stack, place));
    if top.is_none() {
        menu.options.push(("own".into(), clipped(&setup.title(), 60), Look::Dialog(None).into()));
    }
    let all: Vec<_> = algorithms().map(|it| (it, it.top.chapter())).collect();
    for &chapter in Chapter::VARIANTS {
        menu.groups.push((menu.options.len(), chapter.title()));
        for &(it, _) in all.iter().filter(|it| it.1 == Some(chapter)) {
            if Some(it.top) == top {
                menu.chosen = menu.options.len();
            } else if beside.is_some_and(|ours| !are_comparable(ours, it.interface())) {
                continue;
            }
            let action = if page.is_ours { Change::Algorithm(it).into() } else { Look::Compare(Some(it)).into() };
            menu.options.push((it.key(), it.top.label(), action));
        }
    }
    let name = if page.is_ours { "over" } else { "compared-over" };
    several([menu.part(), maybe(place.map(|place| modules(page, place, name, "What it runs over", "over ")))])
}

fn algorithms() -> impl Iterator<Item = Algorithm> {
    library::ALL.iter().filter(|it| it.is_algorithm).map(Algorithm::from)
}

/// Of those that the top uses, the last for which the library has a choice.
fn main_place(stack: &Stack) -> Option<Place> {
    swap::places(stack).into_iter().rfind(|place| place.user == 0 && place.choices(stack).len() > 1)
}

fn is_usual_but_for(stack: &Stack, place: Option<Place>) -> bool {
    stack.recipe.using.iter().all(|using| place.is_some_and(|place| place.interface.name == using.0))
        && stack.layers.iter().zip(0..).all(|(it, layer)| place.is_some_and(|it| it.layer == layer) || !it.is_edited())
}

/// A menu for each layer beneath the top.
pub fn layers(page: &Page) -> Part {
    let field = |place: Place| {
        let name = place.interface.name;
        let menu = modules(page, place, "using", name, "");
        block("", [words(Role::Phrase, "", name), menu]).mark("data-using", name)
    };
    let fields: Vec<Part> = swap::places(page.frame.stack()).into_iter().map(field).collect();
    maybe((!fields.is_empty()).then(|| several([heading("Layers"), block("places", fields)])))
}

/// Leads to [`layers`], from where the layers are looked at.
pub fn way_to_the_layers(page: &Page) -> Part {
    let button = button("replace-layer", "Replace a layer…", Look::Tab(Tab::Setup));
    maybe((!page.is_presenting() && !swap::places(page.frame.stack()).is_empty()).then(|| button.part()))
}

fn modules(page: &Page, place: Place, name: &'static str, label: &'static str, prefix: &str) -> Part {
    let mut menu = Menu { name, label, groups: vec![(0, "From the library")], ..Menu::default() };
    let choices = choices(page, place);
    menu.groups.push((choices.iter().take_while(|it| it.swap.texts.is_empty()).count(), "Yours"));
    for Choice { value, label, swap, is_in_use } in choices {
        if is_in_use {
            menu.chosen = menu.options.len();
        }
        let action: Action = if page.is_ours { Change::Swap(swap).into() } else { Look::CompareOver(swap).into() };
        menu.options.push((value, format!("{prefix}{label}"), action));
    }
    if page.is_ours {
        menu.options.push(("new".into(), "Write a new one…".into(), Code::NewBeneath(place.interface).into()));
    }
    menu.part()
}

/// The library's, and then the user's own.
fn choices(page: &Page, place: Place) -> Vec<Choice> {
    let (stack, interface) = (page.frame.stack(), place.interface.name);
    let (layer, library) = (&stack.layers[usize::from(place.layer)], place.choices(stack));
    let in_use = layer.own.map(|own| &stack.recipe.listings[own]);
    let shelved = |&it: &&'static Shelved| Choice {
        value: it.name.into(),
        label: it.label(),
        swap: Swap { interface, shelved: Some(it), texts: Vec::new() },
        is_in_use: in_use.is_none() && layer.shelved == Some(it),
    };
    let mut all: Vec<Choice> = library.iter().map(shelved).collect();
    let mut add = |listing: &Listing, texts: Vec<_>, branch: &str| {
        let title = listing.title.as_deref().unwrap_or(&listing.implements.name);
        let mut label = format!("{} (yours)", clipped(&one_line(title), 30));
        if all.iter().any(|it| it.label == label) {
            label += &format!(", from “{}”", clipped(branch, 30));
        }
        let is_its_original = |it: &&Shelved| listing.number.as_deref() == Some(it.number) || title == it.title;
        let (shelved, is_in_use) = (library.iter().copied().find(is_its_original), texts.first() == in_use);
        let value = format!("own-{}", all.len() + 1 - library.len());
        all.push(Choice { value, label, swap: Swap { interface, shelved, texts }, is_in_use });
    };
    in_use.into_iter().for_each(|text| add(&layer.listing, vec![text.clone()], ""));
    let is_offered = |Written { listing, texts, .. }: &&Written| {
        place.takes(listing)
            && !stack.recipe.listings.contains(&texts[0])
            && listing.implements.signature.is_none_or(|it| *texts[0] != syntax::skeleton(it))
    };
    for Written { listing, texts, branch } in page.state.written().iter().filter(is_offered).take(MOST_OF_ONES_OWN) {
        add(listing, texts.clone(), branch);
    }
    all
}

/// The tab that starts a comparison.
pub fn to_compare_with(page: &Page) -> Part {
    let ours = page.frame.setup();
    let offer = |label: &str, key: &str, action: Look| button("compare", label, action).target(&key).part();
    let entry = |it: Algorithm, label: &str| item([offer(label, &it.key(), Look::Compare(Some(it)))]);
    let book = ours.algorithm().filter(|it| it.recipe() != ours.stack.recipe);
    let book = book.map(|it| entry(it, &format!("The book's: {}", it.title())));
    let others = algorithms().filter(|it| is_a_rival(*it, ours)).map(|it| entry(it, &it.top.label()));
    let all: Vec<Part> = book.into_iter().chain(others).collect();
    let over = |place: Place| {
        let other = |it: Choice| offer(&it.label, &format!("{}/{}", ours.name(), it.value), Look::CompareOver(it.swap));
        let others: Vec<Part> = choices(page, place).into_iter().filter(|it| !it.is_in_use).map(other).collect();
        let title = heading(&format!("Beside itself, over another {}", place.interface.name));
        maybe((!others.is_empty()).then(|| several([title, row(others)])))
    };
    let beside = (!all.is_empty())
        .then(|| several([heading("The same requests and faults, beside"), group(Role::List, "row", all)]));
    let main = main_place(&ours.stack);
    let places = main.into_iter().chain(swap::places(&ours.stack).into_iter().filter(|&place| Some(place) != main));
    block("rivals", [maybe(beside), several(places.map(over))])
}

/// Whether it is another algorithm for the same job. The menu beside a comparison has more.
fn is_a_rival(other: Algorithm, ours: &Setup) -> bool {
    other.top.chapter() == Chapter::of(&ours.stack.top().listing.implements.name)
        && other.interface().verbs() == ours.interface().verbs()
        && Some(other.top) != ours.stack.recipe.algorithm
}
