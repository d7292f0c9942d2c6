//! Editing one listing of the stack on show. The same run is replayed on each text that reads.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Cause, Markup, State, Tab};
use crate::listing::signatures::Signature;
use crate::listing::{Layer, syntax};
use crate::page::action::Code;
use crate::page::{Attention, Effect, Timer};
use crate::scenario::swap::{self, Swap};
use crate::scenario::{Error, Run, locks, variation};

/// What has been typed over a listing, while that does not read or is still being worked on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListingDraft {
    /// The listing that runs meanwhile. Whenever that one is edited, this is what the editor holds.
    pub base: Rc<str>,
    pub text: String,
    pub error: Option<Error>,
    pub is_tried: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Coding {
    /// An index into the stack's layers.
    pub layer: u8,
    pub drafts: Vec<ListingDraft>,
    /// The last draft that the user gave up.
    pub discarded: Option<ListingDraft>,
    /// The run as it was before this spell of typing, so that what one text had no place for is not lost to the next.
    original: Option<Box<Run>>,
    markup: RefCell<Option<Rc<Markup>>>,
}

impl State {
    /// The layer that the editor works on.
    pub fn coded_layer(&self) -> (u8, &Layer) {
        let layers = &self.history.run().scene().setup.stack.layers;
        layers.get(usize::from(self.coding.layer)).map_or((0, &layers[0]), |layer| (self.coding.layer, layer))
    }

    pub fn listing_draft(&self) -> Option<&ListingDraft> {
        self.draft_place().map(|place| &self.coding.drafts[place])
    }

    pub(super) fn listing_draft_mut(&mut self) -> Option<&mut ListingDraft> {
        self.draft_place().map(|place| &mut self.coding.drafts[place])
    }

    /// Of the text that the editor holds.
    pub fn markup(&self) -> Rc<Markup> {
        let (layer, mut kept) = (self.coded_layer().1, self.coding.markup.borrow_mut());
        let text = self.listing_draft().map_or(&*layer.listing.text, |draft| &draft.text);
        kept.take_if(|markup| !markup.is_of(text, layer));
        kept.get_or_insert_with(|| Rc::new(Markup::of(text, layer))).clone()
    }

    /// The numbers of the lines of the editor's text that an exercise locks, or how that text breaks a lock.
    pub fn locked_lines(&self, text: &str) -> Result<Vec<usize>, String> {
        self.history
            .exercise()
            .filter(|_| self.coded_layer().0 == 0)
            .map_or(Ok(Vec::new()), |set| locks::find(set, text))
    }

    fn draft_place(&self) -> Option<usize> {
        self.coding.drafts.iter().position(|draft| draft.base == self.coded_layer().1.listing.text)
    }

    pub(super) fn code(&mut self, action: Code) {
        match action {
            Code::Open(layer) => self.open_editor(layer),
            Code::Type(text) => {
                self.put_draft(text);
                if self.cause == Cause::Coding {
                    self.history.cancel();
                }
                self.pause();
                self.ask(Effect::Wake(Timer::Typing, Some(super::editor::TYPING_MS)));
            }
            Code::Revert => {
                self.discard_listing_draft();
                self.clear(Cause::WhatIf);
                self.attempt(Code::Revert.into(), &|state| {
                    let (layer, keep) = (state.coded_layer().0, state.kept_in_a_variation());
                    state.vary(None, variation::with_text(state.history.run(), layer, None, keep)?)
                });
            }
            Code::Discard => self.discard_listing_draft(),
            // It was pressed before the text that has just been typed was found not to read.
            Code::BringBack if self.listing_draft().is_some_and(|draft| draft.error.is_some()) => {}
            Code::BringBack => {
                let Some(draft) = self.coding.discarded.take() else { return };
                self.put_draft(draft.text);
                self.apply_listing_draft();
            }
            Code::New(signature) => self.start_from_a_skeleton(signature),
            Code::NewBeneath(signature) => self.attempt(action.into(), &|state| state.start_beneath(signature)),
        }
    }

    pub(super) fn open_editor(&mut self, layer: u8) {
        self.coding.layer = layer;
        self.turn_to(Tab::Listing);
        self.ask(Effect::Attend(Attention::Editor));
        self.apply_listing_draft();
    }

    fn start_from_a_skeleton(&mut self, signature: &'static Signature) {
        self.pause();
        self.clear(Cause::Click);
        match self.open(&format!("My {}", signature.name), syntax::skeleton(signature), None) {
            Ok(()) => {
                self.work();
                self.open_editor(0);
            }
            Err(error) => self.refuse(error),
        }
    }

    fn start_beneath(&mut self, signature: &'static Signature) -> Result<(), Error> {
        self.pause();
        self.clear(Cause::WhatIf);
        let swap = Swap { interface: signature.name, shelved: None, texts: vec![syntax::skeleton(signature).into()] };
        let replay = variation::with_module(self.history.run(), &swap, self.kept_in_a_variation())?;
        let places = swap::places(&replay.last().scene().setup.stack);
        self.vary(None, replay)?;
        self.work();
        self.open_editor(places.iter().find(|place| place.interface.name == signature.name).map_or(0, |it| it.layer));
        Ok(())
    }

    fn put_draft(&mut self, text: String) {
        let error = self.draft_place().and_then(|place| self.coding.drafts.remove(place).error);
        let base = self.coded_layer().1.listing.text.clone();
        self.coding.drafts.push(ListingDraft { base, text, error, is_tried: false });
    }

    fn discard_listing_draft(&mut self) {
        if let Some(place) = self.draft_place() {
            self.coding.discarded = Some(self.coding.drafts.remove(place));
        }
    }

    /// Replays the run on the draft, if that has changed since it was last tried.
    pub(super) fn apply_listing_draft(&mut self) {
        let Some(place) = self.draft_place().filter(|&place| !self.coding.drafts[place].is_tried) else { return };
        let (layer, keep) = (self.coded_layer().0, self.kept_in_a_variation());
        self.clear(Cause::Coding);
        let locks = self.locked_lines(&self.coding.drafts[place].text).map_err(Error::whole);
        let draft = &mut self.coding.drafts[place];
        (draft.error, draft.is_tried) = (None, true);
        let original = self.coding.original.get_or_insert_with(|| self.history.run().clone().into());
        let replay = locks.and_then(|_| variation::with_text(original, layer, Some(&draft.text), keep));
        if let Err(error) = replay.and_then(|replay| self.history.recode(replay)) {
            self.refuse(error);
        }
    }

    pub(super) fn refuse_listing_draft(&mut self, error: Error) {
        self.listing_draft_mut().into_iter().for_each(|draft| draft.error = Some(error.clone()));
    }

    /// The draft that was last tried now runs. It stays as it was typed, for as long as the typing goes on.
    pub(super) fn adopt_listing_draft(&mut self) {
        let Some(mut draft) =
            self.coding.drafts.iter().rposition(ListingDraft::runs).map(|it| self.coding.drafts.remove(it))
        else {
            return;
        };
        draft.base = self.coded_layer().1.listing.text.clone();
        self.coding.drafts.insert(0, draft);
    }

    /// The user has turned to something else, which must meet the listing as it was typed.
    pub(super) fn leave_listing(&mut self) {
        if self.listing_draft().is_some_and(|draft| !draft.is_tried) {
            self.apply_listing_draft();
            self.work();
        }
        if self.history.busy().is_none() {
            self.coding.original = None;
            self.coding.drafts.retain(|draft| !draft.is_what_runs());
        }
    }
}

impl ListingDraft {
    fn runs(&self) -> bool {
        self.is_tried && self.error.is_none()
    }

    pub(super) fn is_what_runs(&self) -> bool {
        self.runs() && self.text.trim_end().lines().eq(self.base.trim_end().lines())
    }
}
