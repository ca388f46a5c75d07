use spirv_target_uniquer::{Arena, ForeignHandle, Key, kind};

kind!(Symbol<'cx> = &'cx str);

impl Key<Symbol> for str {
    fn matches(&self, stored: &&str) -> bool {
        self == *stored
    }

    fn store<'cx>(&self, _: &Arena<'cx>) -> Result<&'cx str, ForeignHandle> {
        Ok(self)
    }
}

fn main() {}
