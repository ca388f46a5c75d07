//! A compiler's own type system, interned: names, nested handles and slices.

use spirv_target_uniquer::{Arena, ForeignHandle, Interned, Key, Uniquer, kind};

type Type<'cx> = Interned<'cx, TypeKind>;

/// Both the key, borrowing from the caller, and the stored form, borrowing from the uniquer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum TypeData<'a> {
    Named(&'a str),
    Tensor { shape: &'a [u64], element: Type<'a> },
    Function { inputs: &'a [Type<'a>], result: Type<'a> },
}

kind!(TypeKind<'cx> = TypeData<'cx>);

impl Key<TypeKind> for TypeData<'_> {
    fn matches(&self, stored: &TypeData<'_>) -> bool {
        self == stored
    }

    fn store<'cx>(&self, arena: &Arena<'cx>) -> Result<TypeData<'cx>, ForeignHandle> {
        Ok(match *self {
            Self::Named(name) => TypeData::Named(arena.str(name)),
            Self::Tensor { shape, element } => {
                TypeData::Tensor { element: arena.keep(element)?, shape: arena.slice(shape) }
            }
            Self::Function { inputs, result } => {
                TypeData::Function { result: arena.keep(result)?, inputs: arena.keep_all(inputs)? }
            }
        })
    }
}

fn spell(ty: Type<'_>) -> String {
    match *ty.get() {
        TypeData::Named(name) => name.to_owned(),
        TypeData::Tensor { shape, element } => format!("tensor<{shape:?} x {}>", spell(element)),
        TypeData::Function { inputs, result } => {
            let inputs: Vec<String> = inputs.iter().map(|&input| spell(input)).collect();
            format!("({}) -> {}", inputs.join(", "), spell(result))
        }
    }
}

fn main() {
    let uniquer = Uniquer::new();
    let types = uniquer.table::<TypeKind>();

    let matmul = || {
        let element = types.intern(&TypeData::Named("f32"));
        let matrix = types.intern(&TypeData::Tensor { shape: &[4, 4], element });
        types.intern(&TypeData::Function { inputs: &[matrix, matrix], result: matrix })
    };
    let from_another_thread = std::thread::scope(|scope| scope.spawn(matmul).join());
    assert_eq!(from_another_thread.ok(), Some(matmul()));

    println!("{}", spell(matmul()));
    println!("{:?}", uniquer.usage());
}
