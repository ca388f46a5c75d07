//! A user's own attribute, keyed by a borrowed string.

use std::hash::BuildHasher;
use std::hint::black_box;

use criterion::Criterion;
use dashmap::DashSet;
use hashbrown::{DefaultHashBuilder, HashTable};
use spirv_target::uniquer::{Arena, ForeignHandle, Key, Uniquer, kind};
use spirv_target_benches::keys::scattered;

use crate::per_operation;

const COUNT: u32 = 4096;

kind!(Symbol<'cx> = &'cx str);

impl Key<Symbol> for str {
    #[inline]
    fn matches(&self, stored: &&str) -> bool {
        self == *stored
    }

    fn store<'cx>(&self, arena: &Arena<'cx>) -> Result<&'cx str, ForeignHandle> {
        Ok(arena.str(self))
    }
}

pub(crate) fn bench(criterion: &mut Criterion) {
    let names: Vec<String> = (0..COUNT).map(|n| format!("kernel_{n}_dispatch")).collect();
    let boxed = || names.iter().map(|name| Box::<str>::from(name.as_str()));

    let ours = Uniquer::new().table::<Symbol>();
    hits(criterion, "ours", &names, |name| ours.intern(name));

    let internment = internment::Arena::<str>::new();
    hits(criterion, "internment", &names, |name| internment.intern(name));

    let dashmap: DashSet<Box<str>, DefaultHashBuilder> = boxed().collect();
    hits(criterion, "dashmap", &names, |name| dashmap.get(name).map(|stored| stored.as_ptr()));

    let papaya: papaya::HashSet<Box<str>, DefaultHashBuilder> = boxed().collect();
    let pinned = papaya.pin();
    hits(criterion, "papaya", &names, |name| pinned.get(name));

    let (mut bare, hasher) = (HashTable::new(), DefaultHashBuilder::default());
    for name in boxed() {
        bare.insert_unique(hasher.hash_one(&name), name, |stored| hasher.hash_one(stored));
    }
    hits(criterion, "hashbrown", &names, |name| {
        bare.find(hasher.hash_one(name), |stored| **stored == *name)
    });
}

fn hits<H>(criterion: &mut Criterion, who: &str, names: &[String], intern: impl Fn(&str) -> H) {
    names.iter().for_each(|name| _ = intern(name));
    per_operation(criterion, "hit_string_4k", who, |operations| {
        for n in scattered(COUNT, operations) {
            black_box(intern(black_box(&names[n as usize])));
        }
    });
}
