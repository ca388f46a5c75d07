use spirv_target_uniquer::{Uniquer, kind};

kind!(Number<'cx> = u32);

fn escape(key: &impl spirv_target_uniquer::Key<Number>) -> u32 {
    let numbers = Uniquer::new().table::<Number>();
    let handle = numbers.intern(key);
    drop(numbers);
    *handle.get()
}

fn main() {}
