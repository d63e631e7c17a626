use jriffle_model::Cause;

use crate::fixture::{Fixture, TEST_FILE};

const HOLDER: &str = "package b;
import java.time.Year;
public class H {
  public static int MAX_SIZE;
  public static final Map<String, Year> years = f();
  private static int hidden;
  private static Year mode;
  private static int level;
  private static final Set<String> flags = new HashSet<>();
  private static final Map<String, String> cache = new HashMap<>();
  public static Year mode() { return mode; }
  public static void setMode(Year it) { mode = it; }
  public static void setLevel(int it) { level = it; }
  public static void enable(String it) { flags.add(it); }
  public static void disable(String it) { flags.remove(it); }
  private static final Map<String, Job> jobs = f();
  public static void submit(String name, Job job) { jobs.put(name, job); }
  public static void removeYear(String name) { years.remove(name); }
  public static void shutdown(String name) { jobs.remove(name).stop(); }
  public static void clearCache() { cache.clear(); }
}";
const JUPITER: &str = "import org.junit.jupiter.api.Test;";

fn polluted(import: &str, head: &str, body: &str) -> Fixture {
    let test = format!(
        "package a;\n\nimport b.H;\n{import}\n\n{head}\n\n  @Test\n  void c() {{\n    {body}\n  }}\n}}\n"
    );
    let mut fixture = Fixture::new(
        &[(TEST_FILE, &test), ("src/main/java/b/H.java", HOLDER)],
        &[],
    );
    fixture.polluters = vec!["a.BTest#c(int)".to_owned()];
    fixture
}

/// The class with the best patch, from its first line on.
fn patched(fixture: &Fixture, state: &str) -> Result<String, String> {
    let cause = Cause {
        passing_value: Some("3".to_owned()),
        ..fixture.cause("test-order", state)
    };
    let text = fixture.after(&fixture.propose(&[cause])?[0].patch);
    Ok(text[text.find("class BTest").unwrap()..].to_owned())
}

fn undone(state: &str, call: &str) -> Result<String, String> {
    patched(
        &polluted(JUPITER, "class BTest {", &format!("{call} //@cause")),
        state,
    )
}

#[test]
fn a_property_is_restored_after_each_test_and_may_have_been_absent() {
    let expected = r#"class BTest {

  private final String originalBatchSize = System.getProperty("demo.batch-size");

  @AfterEach
  void restoreBatchSize() {
    if (originalBatchSize == null) {
      System.clearProperty("demo.batch-size");
    } else {
      System.setProperty("demo.batch-size", originalBatchSize);
    }
  }

  @Test
  void c() {
    set();
  }
}
"#;
    assert_eq!(
        undone("system property demo.batch-size", "set();").unwrap(),
        expected
    );
}

#[test]
fn a_field_is_put_back_in_the_way_that_its_class_offers() {
    for (state, call, parts) in [
        (
            "default locale",
            "f();",
            [
                "originalLocale = Locale.getDefault();",
                "Locale.setDefault(originalLocale);",
            ],
        ),
        (
            "b.H.MAX_SIZE",
            "f();",
            [
                "int originalMaxSize = H.MAX_SIZE;",
                "H.MAX_SIZE = originalMaxSize;",
            ],
        ),
        (
            "b.H.years",
            "f();",
            [
                "Map<String, Year> originalYears = new LinkedHashMap<>(H.years);",
                "H.years.putAll(originalYears);",
            ],
        ),
        (
            "b.H.mode",
            "H.setMode(y);",
            ["Year originalMode = H.mode();", "H.setMode(originalMode);"],
        ),
        (
            "b.H.level",
            "H.setLevel(9);",
            ["void resetLevel()", "H.setLevel(3);"],
        ),
        (
            "b.H.flags",
            "H.enable(\"x\");",
            ["@AfterEach", "H.disable(\"x\");"],
        ),
        (
            "b.H.jobs",
            "H.submit(\"x\", job);",
            ["@AfterEach", "H.shutdown(\"x\");"],
        ),
        (
            "b.H.cache",
            "f();",
            ["void clearCache()", "H.clearCache();"],
        ),
    ] {
        let text = undone(state, call).unwrap();
        assert!(parts.iter().all(|it| text.contains(it)), "{text}");
    }
    assert!(
        undone("b.H.hidden", "f();")
            .unwrap_err()
            .starts_with("No known patch fits")
    );
}

#[test]
fn each_framework_gets_its_own_tear_down() {
    for (import, head, expected) in [
        (
            "import org.junit.Test;",
            "class BTest {",
            "@After\n  public void clearCache() {\n    H.clearCache();",
        ),
        (
            "import org.testng.annotations.Test;",
            "class BTest {",
            "@AfterMethod\n  public void",
        ),
        (
            "import junit.framework.TestCase;",
            "class BTest extends TestCase {",
            "super.tearDown();\n    H.clearCache();",
        ),
        (
            JUPITER,
            "class BTest {\n  @BeforeAll static void s() { f(); } //@cause",
            "@AfterAll\n  static void",
        ),
    ] {
        let text = patched(&polluted(import, head, "g();"), "b.H.cache").unwrap();
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn a_mock_is_closed_where_it_is_held() {
    let state = "static mock of b.H";
    let local = polluted(
        JUPITER,
        "class BTest {",
        "MockedStatic<H> h = mockStatic(H.class); //@cause\n    use(h);",
    );
    let expected = "    try (MockedStatic<H> h = mockStatic(H.class)) {\n      use(h);\n    }\n  }";
    assert!(patched(&local, state).unwrap().contains(expected));
    let head = "class BTest {\n  MockedStatic<H> h;\n  @BeforeEach void s() { h = mockStatic(H.class); } //@cause";
    assert!(
        patched(&polluted(JUPITER, head, "f();"), state)
            .unwrap()
            .contains("void closeH() {\n    h.close();")
    );
}

#[test]
fn a_new_spring_context_is_the_last_resort() {
    let imports =
        format!("{JUPITER}\nimport org.springframework.test.context.ContextConfiguration;");
    let fixture = polluted(&imports, "class BTest {", "f(); //@cause");
    let strategies = |state| {
        Vec::from_iter(
            fixture
                .candidates("test-order", state)
                .into_iter()
                .map(|it| it.strategy),
        )
    };
    assert_eq!(strategies("b.H.hidden"), ["dirty-context"]);
    assert_eq!(
        strategies("b.H.cache"),
        ["clean-up", "clean-up", "dirty-context"]
    );
}
