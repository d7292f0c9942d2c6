//! Which listings a process runs, and which of them uses which.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::library::{self, Shelved};
use super::program::{Interface, Use};
use super::signatures::{self, BuiltIn, Kind};
use super::{Error, Listing, syntax};

/// More layers than this are refused.
const MOST_LAYERS: usize = 32;
/// The one safeguard that is no line of a listing: members of a family then hear nothing from the detector.
const INSTANCE_INIT: &str = "instance-init";

/// All that a scenario says about its stack.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recipe {
    /// Without one, the first of `listings` is on top.
    pub algorithm: Option<&'static Shelved>,
    /// The library's module for an interface, which is named as the library spells it.
    pub using: Vec<(&'static str, &'static Shelved)>,
    /// The texts of the scene's own listings.
    pub listings: Vec<Rc<str>>,
    /// The safeguards that are left out, in order of name.
    pub without: Vec<Rc<str>>,
}

#[derive(Debug)]
pub struct Stack {
    pub recipe: Recipe,
    /// The one on top first, and each before those that it uses, in the order of `Uses`. A shared one is there once.
    pub layers: Vec<Layer>,
    pub is_logged: bool,
}

#[derive(Debug)]
pub struct Layer {
    pub listing: Rc<Listing>,
    /// The library's module for this place, whether or not one of the scene's own has taken it.
    pub shelved: Option<&'static Shelved>,
    /// Which of the scene's own listings it is, if any.
    pub own: Option<usize>,
    /// The layer that uses it, and the place in that one's `Uses`. The top and a shared layer have none.
    pub above: Option<(u8, u8)>,
    pub is_family: bool,
    /// For each of its `Uses`.
    pub below: Vec<Below>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Below {
    BuiltIn(BuiltIn),
    /// An index into the layers.
    Layer(u8),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StackError {
    /// In the scene's own listing at this index.
    Listing(usize, Error),
    /// With the entry of [`Recipe::using`] at this index.
    Using(usize, String),
    /// The stack has no such safeguard.
    Without(Rc<str>),
    Whole(String),
}

impl std::fmt::Display for StackError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Listing(_, error) => error.fmt(f),
            Self::Using(_, cause) | Self::Whole(cause) => f.write_str(cause),
            Self::Without(name) => write!(f, "there is no safeguard `{name}` to leave out"),
        }
    }
}

impl Recipe {
    pub fn of(algorithm: &'static Shelved) -> Self {
        Self { algorithm: Some(algorithm), ..Self::default() }
    }
}

impl Stack {
    /// A listing that names p3 is not meant for two processes.
    pub fn fewest_processes(&self) -> u8 {
        self.layers.iter().filter_map(|layer| syntax::highest_rank(&layer.listing.text)).max().unwrap_or(1)
    }

    pub fn new(recipe: Recipe) -> Result<Self, StackError> {
        let read = |(index, text): (usize, &Rc<str>)| {
            syntax::read(text, &recipe.without).map(Rc::new).map_err(|error| StackError::Listing(index, error))
        };
        let own = recipe.listings.iter().enumerate().map(read).collect::<Result<Vec<_>, _>>()?;
        let mut builder = Builder { recipe: &recipe, own, spare: Vec::new(), layers: Vec::new() };
        builder.add_top()?;
        builder.spare = builder.unused().collect();
        if !builder.spare.is_empty() {
            builder.layers.clear();
            builder.add_top()?;
        }
        builder.check_all_is_used()?;
        let (layers, top) = (builder.layers, recipe.algorithm);
        let is_logged =
            layers[0].listing.implements.key.starts_with("logged") || top.is_some_and(|top| top.logged_as.is_some());
        let stack = Self { recipe, layers, is_logged };
        match stack.recipe.without.iter().find(|name| !stack.safeguards().contains(name)) {
            Some(name) => Err(StackError::Without(name.clone())),
            None => Ok(stack),
        }
    }

    pub fn top(&self) -> &Layer {
        &self.layers[0]
    }

    /// Whether any module differs from the library's.
    pub fn is_edited(&self) -> bool {
        self.layers.iter().any(Layer::is_edited)
    }

    pub fn keeps(&self, safeguard: &str) -> bool {
        self.recipe.without.iter().all(|name| **name != *safeguard)
    }

    pub fn members_hear_the_detector(&self) -> bool {
        self.keeps(INSTANCE_INIT)
    }

    /// All that could be left out, from the top down.
    pub fn safeguards(&self) -> Vec<Rc<str>> {
        let mut all = Vec::new();
        for (index, layer) in self.layers.iter().enumerate() {
            // A line that only stores does nothing where nothing is stored.
            let matters = |name: &&Rc<str>| self.is_logged || !layer.listing.only_stores(name);
            let has_detector = layer
                .below
                .iter()
                .any(|below| matches!(below, Below::BuiltIn(BuiltIn::PerfectDetector | BuiltIn::EventualDetector)));
            let runtime = (has_detector && self.families_of(index as u8) > 0).then(|| INSTANCE_INIT.into());
            for name in layer.listing.safeguards.iter().filter(matters).cloned().chain(runtime) {
                if !all.contains(&name) {
                    all.push(name);
                }
            }
        }
        all
    }

    /// How many families a layer lies in, which is how many keys its address has.
    pub fn families_of(&self, layer: u8) -> usize {
        let upwards = std::iter::successors(Some(layer), |&layer| Some(self.layers[usize::from(layer)].above?.0));
        upwards.filter(|&layer| self.layers[usize::from(layer)].is_family).count()
    }
}

impl PartialEq for Stack {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.recipe == other.recipe
    }
}

impl Eq for Stack {}

/// Those who hash a stack have only one.
impl Hash for Stack {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Layer {
    pub fn is_edited(&self) -> bool {
        self.own.is_some() && self.is_edited_by(&self.listing.text)
    }

    /// Whether it would be an edited one, with this text.
    pub fn is_edited_by(&self, text: &str) -> bool {
        self.shelved.is_none_or(|shelved| shelved.text().trim_end() != text.trim_end())
    }
}

impl Listing {
    /// Whether all the lines of this safeguard are `store` statements.
    fn only_stores(&self, safeguard: &str) -> bool {
        let is_marked = |line: &&str| line.split_once("//").is_some_and(|(_, it)| it.trim_end().ends_with(safeguard));
        self.text.lines().filter(is_marked).all(|line| line.trim_start().starts_with("store"))
    }
}

struct Builder<'a> {
    recipe: &'a Recipe,
    own: Vec<Rc<Listing>>,
    /// Those of them that found no place under their own interface.
    spare: Vec<usize>,
    layers: Vec<Layer>,
}

impl Builder<'_> {
    fn add_top(&mut self) -> Result<(), StackError> {
        let Some(shelved) = self.recipe.algorithm else {
            let missing = || StackError::Whole("there is no `algorithm` line and no listing".into());
            let listing = self.own.first().ok_or_else(missing)?.clone();
            return self.add(listing, None, Some(0), None).map(drop);
        };
        let listing = self.read(shelved)?;
        // A listing for exactly the top's interface takes its place. A stronger one does so only if nothing else wants it.
        let is_wanted_beneath = |own| listing.uses.iter().any(|it| self.stands_in(own, &it.interface));
        let own = (self.own.iter().position(|own| own.implements.key == listing.implements.key)).or_else(|| {
            (0..self.own.len()).find(|&own| self.stands_in(own, &listing.implements) && !is_wanted_beneath(own))
        });
        self.add(own.map_or(listing, |index| self.own[index].clone()), Some(shelved), own, None).map(drop)
    }

    /// Whether one of the scene's own listings takes a place that asks for this interface. A uniform one takes the
    /// plain one's. Any other stronger one does so only if it is spare: a total order that was written for its own
    /// place must not also become every reliable broadcast of the stack.
    fn stands_in(&self, own: usize, wanted: &Interface) -> bool {
        let offered = &self.own[own].implements;
        serves(offered, wanted) && (self.spare.contains(&own) || plain(offered) == plain(wanted))
    }

    fn unused(&self) -> impl Iterator<Item = usize> {
        (0..self.own.len()).filter(|&index| self.layers.iter().all(|layer| layer.own != Some(index)))
    }

    fn read(&self, shelved: &Shelved) -> Result<Rc<Listing>, StackError> {
        is_at_hand(shelved)?;
        let listing = syntax::read(&shelved.text(), &self.recipe.without);
        listing.map(Rc::new).map_err(|error| StackError::Whole(format!("`{}`, {error}", shelved.name)))
    }

    fn add(
        &mut self,
        listing: Rc<Listing>,
        shelved: Option<&'static Shelved>,
        own: Option<usize>,
        above: Option<(u8, u8)>,
    ) -> Result<u8, StackError> {
        // A listing that takes the place of a module is compared with that.
        shelved.map_or(Ok(()), is_at_hand)?;
        if self.layers.len() == MOST_LAYERS {
            return Err(StackError::Whole(format!("the stack passes the limit of {MOST_LAYERS} layers")));
        }
        let index = self.layers.len();
        let is_family = above
            .is_some_and(|(layer, port)| self.layers[usize::from(layer)].listing.uses[usize::from(port)].is_family);
        self.layers.push(Layer { listing: listing.clone(), shelved, own, above, is_family, below: Vec::new() });
        for (port, used) in listing.uses.iter().enumerate() {
            let below = self.provide(used, (index as u8, port as u8))?;
            self.layers[index].below.push(below);
        }
        Ok(index as u8)
    }

    /// The layers that are still being put together, which are those that the next lies beneath.
    fn open_layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers.iter().filter(|layer| layer.below.len() < layer.listing.uses.len())
    }

    fn provide(&mut self, Use { interface, is_family }: &Use, above: (u8, u8)) -> Result<Below, StackError> {
        let kind = interface.signature.map_or(Kind::Plain, |signature| signature.kind);
        if *is_family && kind != Kind::Plain {
            return Err(self.blame(above, &format!("a process has only one {}: write `instance NAME`", interface.name)));
        }
        let is_it = |layer: &Layer| layer.above.is_none() && layer.listing.implements.key == interface.key;
        match (kind, self.layers.iter().position(is_it)) {
            (Kind::BuiltIn(built_in), _) => return Ok(Below::BuiltIn(built_in)),
            (Kind::Shared, Some(_)) if self.open_layers().any(is_it) => {
                return Err(self.blame(above, &format!("{} would be used beneath itself", interface.name)));
            }
            (Kind::Shared, Some(shared)) => return Ok(Below::Layer(shared as u8)),
            (Kind::Shared | Kind::Plain, _) => {}
        }
        let is_free = |index: &usize| self.open_layers().all(|layer| layer.own != Some(*index));
        let free = || (0..self.own.len()).filter(is_free);
        let own = (free().find(|&own| self.own[own].implements.key == interface.key))
            .or_else(|| free().find(|&own| self.stands_in(own, interface)));
        let is_for = |name: &str| !name.is_empty() && signatures::key(name) == *interface.key;
        let chosen = self.recipe.using.iter().filter(|(name, _)| is_for(name)).map(|&(_, shelved)| shelved);
        let defaults = library::ALL.iter().filter(|shelved| is_for(shelved.default_for));
        let is_unused =
            |shelved: &&Shelved| self.open_layers().all(|it| it.own.is_some() || it.shelved != Some(*shelved));
        let shelved = chosen.chain(defaults).find(is_unused);
        let listing = match (own, shelved) {
            (Some(index), _) => self.own[index].clone(),
            (None, Some(shelved)) => self.read(shelved)?,
            (None, None) => return Err(self.blame(above, &missing(interface))),
        };
        if !serves(&listing.implements, interface) {
            let index = self.recipe.using.iter().position(|(name, _)| is_for(name)).unwrap_or(0);
            let name = shelved.map_or("", |shelved| shelved.name);
            return Err(StackError::Using(index, format!("`{name}` is no {}", interface.name)));
        }
        self.add(listing, shelved, own, Some(above).filter(|_| kind == Kind::Plain)).map(Below::Layer)
    }

    fn blame(&self, (layer, port): (u8, u8), cause: &str) -> StackError {
        let Layer { listing, own, .. } = &self.layers[usize::from(layer)];
        match own {
            Some(own) => StackError::Listing(
                *own,
                Error::at(&listing.text, listing.uses[usize::from(port)].interface.span, cause),
            ),
            None => StackError::Whole(cause.into()),
        }
    }

    fn check_all_is_used(&self) -> Result<(), StackError> {
        if let Some(index) = self.unused().next() {
            let (text, Interface { name, span, signature, .. }) = (&self.own[index].text, &self.own[index].implements);
            let is_built_in = signature.is_some_and(|it| matches!(it.kind, Kind::BuiltIn(_)));
            let why = match is_built_in {
                true => format!("beneath another module {name} is always the built-in one"),
                false => format!("nothing in this stack is a {name}"),
            };
            let cause = format!(
                "{why}, so this listing would not run. To put it on top, make it the first and remove the `algorithm` line"
            );
            return Err(StackError::Listing(index, Error::at(text, *span, cause)));
        }
        let is_used = |name: &str| {
            self.layers
                .iter()
                .flat_map(|layer| &layer.listing.uses)
                .any(|it| *it.interface.key == signatures::key(name))
        };
        let top = self.layers[0].shelved.filter(|_| self.layers[0].own.is_none());
        for (index, &(name, shelved)) in self.recipe.using.iter().enumerate() {
            if !is_used(name) {
                return Err(StackError::Using(index, format!("nothing in this stack uses {name}")));
            }
            if top == Some(shelved) {
                return Err(StackError::Using(index, format!("`{}` would be used beneath itself", shelved.name)));
            }
        }
        Ok(())
    }
}

fn is_at_hand(shelved: &Shelved) -> Result<(), StackError> {
    if shelved.annotated().is_empty() { Err(StackError::Whole(library::ABSENT.into())) } else { Ok(()) }
}

/// Its key, without the words that make it a uniform or a logged form.
fn plain(interface: &Interface) -> &str {
    interface.key.trim_start_matches("logged").trim_start_matches("uniform")
}

/// Whether a module of one interface can stand where the other is asked for.
fn serves(offered: &Interface, wanted: &Interface) -> bool {
    let others = offered.signature.map_or(&[][..], |signature| signature.serves_for);
    offered.key == wanted.key || others.iter().any(|name| signatures::key(name) == *wanted.key)
}

fn missing(Interface { key, name, signature, .. }: &Interface) -> String {
    let distance = |it: &&signatures::Signature| strsim::osa_distance(&signatures::key(it.name), key);
    match signatures::ALL.iter().min_by_key(distance).filter(|nearest| signature.is_none() && distance(nearest) <= 4) {
        Some(nearest) => format!("there is no interface {name}; did you mean {}?", nearest.name),
        None => format!("the library has no {name} to go here; add a listing that implements it"),
    }
}
