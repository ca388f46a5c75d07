//! `check` beside Debian's Vulkan validation layer, on lavapipe. `docs/check.md` has the differences.

mod host;

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use spirv_target::Context;
use spirv_target::check::{Module, Setup, Specialization, judge};
use spirv_target::resolve::vulkan::{ApiVersion, Feature};
use spirv_target::resolve::{Device, Target, live};
use spirv_target_tests::stdout_of;

use crate::host::{FEATURES, Request, broken_rules};

/// Statements with the declarations that they need.
#[rustfmt::skip]
const USES: &[(&str, &str)] = &[
    ("", "data.word *= 3u;"),
    ("", "data.word = uint(double(data.word) * 1.5lf);"),
    ("", "data.word = uint(uint64_t(data.word) * 7ul >> 32);"),
    ("", "data.word = uint(uint16_t(data.word) * uint16_t(data.word));"),
    ("", "data.word = uint(uint8_t(data.word) * uint8_t(data.word));"),
    ("", "data.word = uint(float16_t(data.word) * 1.5hf);"),
    ("#define MORE uint8_t narrow;", "data.word = uint(data.narrow);"),
    ("#define MORE uint16_t narrow;", "data.word = uint(data.narrow);"),
    ("#define MORE uint64_t wide;", "atomicAdd(data.wide, 1ul);"),
    ("shared uint64_t wide;", "atomicAdd(wide, 1ul);"),
    ("#define MORE float sum;", "atomicAdd(data.sum, 1.0);"),
    ("shared float sum;", "atomicAdd(sum, 1.0);"),
    ("#define MORE double sum;", "atomicAdd(data.sum, 1.0lf);"),
    ("shared double sum;", "atomicAdd(sum, 1.0lf);"),
    ("", "data.word = subgroupAdd(data.word);"),
    ("", "data.word = subgroupClusteredAdd(data.word, 2);"),
    ("", "data.word = uint(subgroupAdd(uint64_t(data.word)));"),
    ("shared uint zeroed = {};", "data.word = zeroed;"),
];

fn compile(version: &str, layout: &str, declarations: &str, body: &str) -> Vec<u8> {
    let extensions = [
        "EXT_shader_explicit_arithmetic_types",
        "EXT_shader_atomic_int64",
        "EXT_shader_atomic_float",
        "EXT_shader_subgroup_extended_types_int64",
        "EXT_null_initializer",
        "KHR_shader_subgroup_arithmetic",
        "KHR_shader_subgroup_clustered",
    ];
    let extensions = extensions.map(|name| format!("#extension GL_{name} : enable\n")).concat();
    let source = format!(
        "#version 450\n{extensions}layout({layout}) in;\n{declarations}\n\
         #ifndef MORE\n#define MORE\n#endif\n\
         layout(binding = 0) buffer Data {{ uint word; MORE }} data;\nvoid main() {{ {body} }}\n"
    );
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut glslang = Command::new("glslangValidator");
    glslang.args(["--stdin", "-S", "comp", "-V", "--target-env", version, "-o"]).arg(file.path());
    stdout_of(&mut glslang, source);
    fs::read(file.path()).unwrap()
}

fn lavapipe() -> Device {
    let mut devices = live::devices().unwrap().into_iter();
    devices.find(|device| device.name.starts_with("llvmpipe")).expect("this test needs lavapipe")
}

/// What to enable, or else the rules that are broken.
fn ours(bytes: &[u8], constant: Option<u32>, device: &Device) -> Result<Setup, Vec<String>> {
    let mut values = Specialization::new();
    constant.into_iter().for_each(|value| _ = values.set(0, value).unwrap());
    let module = Module::read(bytes, &values).unwrap();
    let target = Target::of_device(Context::global(), device.clone());
    let judgement = judge(module.entry_points()[0].needs(), &target);
    let ruling = &judgement.rulings()[0];
    let rules = ruling.verdict.findings().iter().map(|it| it.need.rule.unwrap().to_owned());
    ruling.setup().ok_or(rules.collect())
}

fn exactly(setup: &Setup) -> Request {
    Request {
        minor: setup.vulkan.minor.into(),
        extensions: setup.extensions.iter().map(|each| each.name()).collect(),
        features: setup.features.iter().map(|each| each.name()).collect(),
    }
}

fn everything(device: &Device) -> Request {
    let has = |name: &&str| device.facts.feature(Feature::from_name(name).unwrap()).is_yes();
    let features = FEATURES.iter().copied().filter(has).collect();
    Request { minor: 3, extensions: vec!["VK_EXT_shader_atomic_float"], features }
}

/// The numbers of the rules that we see broken, and of those that the layer does.
fn both(bytes: &[u8], constant: Option<u32>, device: &Device) -> [Vec<String>; 2] {
    let ours = ours(bytes, constant, device).err().unwrap_or_default();
    [ours, broken_rules(bytes, constant, &everything(device))].map(|rules| {
        let numbers = rules.iter().map(|rule| rule.rsplit('-').next().unwrap().to_owned());
        BTreeSet::from_iter(numbers).into_iter().collect()
    })
}

#[test]
#[ignore = "needs glslang, lavapipe and the validation layer"]
fn workgroup_sizes_break_the_same_rules() {
    let (device, mut refused) = (lavapipe(), 0);
    let mut compare = |bytes: &[u8], constant, case: String| {
        let [ours, theirs] = both(bytes, constant, &device);
        assert_eq!(ours, theirs, "{case}");
        refused += usize::from(!ours.is_empty());
    };
    for version in ["vulkan1.0", "vulkan1.3"] {
        for [x, y, z] in [[1024, 1, 1], [32, 32, 1], [32, 33, 1], [4, 4, 64], [5, 5, 41]] {
            let layout = format!("local_size_x = {x}, local_size_y = {y}, local_size_z = {z}");
            compare(&compile(version, &layout, "", ""), None, format!("{version}: {layout}"));
        }
        for axis in ['x', 'y', 'z'] {
            let bytes = compile(version, &format!("local_size_{axis}_id = 0"), "", "");
            for size in [1024, 1025] {
                compare(&bytes, Some(size), format!("{version}: {size} along {axis}"));
            }
        }
    }
    assert_eq!(refused, 10);
}

#[test]
#[ignore = "needs glslang, lavapipe and the validation layer"]
fn a_yes_lists_all_that_must_be_enabled_and_no_spare_feature() {
    let (device, mut refused, mut missed) = (lavapipe(), 0, Vec::new());
    for (declarations, body) in USES {
        let bytes = compile("vulkan1.1", "local_size_x = 8", declarations, body);
        let Ok(setup) = ours(&bytes, None, &device) else {
            assert_ne!(broken_rules(&bytes, None, &everything(&device)), [""; 0], "{body}");
            refused += 1;
            continue;
        };
        assert_eq!(broken_rules(&bytes, None, &exactly(&setup)), [""; 0], "{body} with {setup}");
        for feature in &setup.features {
            let mut request = exactly(&setup);
            request.features.retain(|&name| name != feature.name());
            if broken_rules(&bytes, None, &request).is_empty() {
                missed.push(feature.name());
            }
        }
    }
    assert_eq!((refused, missed), (3, vec![]));
}

#[test]
#[ignore = "needs glslang, lavapipe and the validation layer"]
fn spirv_1_4_on_vulkan_1_1_needs_its_extension() {
    let mut device = lavapipe();
    device.facts.set_api_version(ApiVersion::new(1, 1, 0));
    let bytes = compile("spirv1.4", "local_size_x = 8", "", "");
    let mut request = exactly(&ours(&bytes, None, &device).unwrap());
    // The extension depends on this one.
    request.extensions.push("VK_KHR_shader_float_controls");
    assert_eq!(broken_rules(&bytes, None, &request), [""; 0]);
    request.extensions.clear();
    assert_ne!(broken_rules(&bytes, None, &request), [""; 0]);
}

#[test]
#[ignore = "needs glslang, lavapipe and the validation layer"]
fn workgroup_memory_differs_only_as_documented() {
    let device = lavapipe();
    let is_refused = |declarations: &str, body: &str, constant| {
        let bytes = compile("vulkan1.1", "local_size_x = 8", declarations, body);
        both(&bytes, constant, &device).map(|rules| rules == ["06530"])
    };
    let store = "tile[data.word] = tile[0];";
    let sized = "layout(constant_id = 0) const uint N = 1; shared uint tile[N * 2];";
    assert_eq!(is_refused("shared uint tile[8192];", store, None), [false, false]);
    assert_eq!(is_refused("shared uint tile[8193];", store, None), [true, true]);
    assert_eq!(is_refused(sized, store, Some(4096)), [false, false]);
    assert_eq!(is_refused(sized, store, Some(4097)), [true, true]);
    // The layer leaves out padding, and counts variables that the entry point never reaches.
    assert_eq!(is_refused("shared vec3 tile[2304];", store, None), [true, false]);
    assert_eq!(is_refused("shared uint tile[8193];", "", None), [false, true]);
}
