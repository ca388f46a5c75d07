spirv_target_uniquer::kind!(Owned<'cx> = String);

fn main() {}
