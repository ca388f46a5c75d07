use spirv_target_uniquer::{Arena, ForeignHandle, Interned, Key, kind};

kind!(Number<'cx> = u32);
kind!(Boxed<'cx> = Interned<'cx, Number>);

impl Key<Boxed> for Interned<'_, Number> {
    fn matches(&self, stored: &Interned<'_, Number>) -> bool {
        self == stored
    }

    fn store<'cx>(&self, _: &Arena<'cx>) -> Result<Interned<'cx, Number>, ForeignHandle> {
        Ok(*self)
    }
}

fn main() {}
