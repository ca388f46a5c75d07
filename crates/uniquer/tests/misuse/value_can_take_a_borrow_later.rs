use std::sync::Mutex;

spirv_target_uniquer::kind!(Slot<'cx> = &'cx Mutex<&'cx str>);

fn main() {}
