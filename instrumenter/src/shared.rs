//! The hooks of the agent's state tracker for what no static field shows: a test's fields, open mocks and tables.

use jriffle_classlib::opcode::{ALOAD_0, DUP, GETFIELD, PUTFIELD};
use jriffle_classlib::{ClassFile, Malformed, access};

use crate::hook_call::{Hooks, call, with_hooks};
use crate::statics::TRACKER;

const FRAMEWORKS: [&str; 3] = ["org/junit/", "junit/framework/", "org/testng/"];
const TAKE_SQL: [&str; 7] = [
    "prepareStatement",
    "prepareCall",
    "execute",
    "executeQuery",
    "executeUpdate",
    "executeLargeUpdate",
    "addBatch",
];

/// None for a class that needs no hook or cannot take one.
pub fn with_test_hooks(bytes: &[u8]) -> Option<Vec<u8>> {
    let class = ClassFile::parse(bytes).ok()?;
    let names_framework = |text: &str| FRAMEWORKS.iter().any(|it| text.contains(it));
    let is_test = class.pool.texts().any(names_framework);
    with_hooks(class, |class, method, instructions| {
        let own = &class.methods[method];
        let has_instance = is_test && !own.has(access::STATIC) && class.name_of(own) != "<init>";
        let mut hooks = Hooks::new();
        for (instruction, next) in instructions.iter().zip(&instructions[1..]) {
            if has_instance && matches!(instruction.opcode(), GETFIELD | PUTFIELD) {
                let hook = hook(class, ALOAD_0, "within")?;
                hooks.entry(instruction.offset).or_default().extend(hook);
            } else if let Some(callee) = instruction.callee()
                && (class.pool.member(callee)?.descriptor).contains(")Lorg/mockito/Mocked")
            {
                hooks.insert(next.offset, hook(class, DUP, "mocked")?);
            }
        }
        Ok(hooks)
    })
}

/// None for a class that takes no SQL.
pub fn with_statement_hooks(bytes: &[u8]) -> Option<Vec<u8>> {
    let class = ClassFile::parse(bytes).ok()?;
    let is_jdbc = class.pool.texts().any(|it| it.contains("java/sql/"));
    with_hooks(class, |class, method, _| {
        let own = &class.methods[method];
        let takes_sql = is_jdbc
            && !own.has(access::STATIC)
            && TAKE_SQL.contains(&class.name_of(own))
            && class.descriptor_of(own).starts_with("(Ljava/lang/String;");
        let entry = takes_sql.then(|| hook(class, ALOAD_0 + 1, "executing"));
        Ok(Hooks::from_iter(entry.transpose()?.map(|it| (0, it))))
    })
}

/// `push` is the instruction that gives the hook its one argument.
fn hook(class: &mut ClassFile, push: u8, name: &str) -> Result<Vec<u8>, Malformed> {
    let call = call(class, TRACKER, name, "(Ljava/lang/Object;)V")?;
    Ok([push].into_iter().chain(call).collect())
}
