//! The page.

fn main() {
    roundtable::ui::start();
}
