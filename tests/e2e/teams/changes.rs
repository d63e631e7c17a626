//! Which tests `--changed-since` may leave out.

use jriffle_analysis::Affected;

use crate::support::compile;

fn explored(changed: &str) -> Vec<&'static str> {
    let names = "shop.ByNameTest shop.DirectTest shop.GuideTest shop.HeirTest shop.PlainTest shop.SliceTest";
    let project = compile("changes", 8, &[]).join("shop");
    let affected =
        Affected::by(&[changed.to_owned()], &project, &names.split(' ').collect()).unwrap();
    names.split(' ').filter(|it| affected.holds(it)).collect()
}

#[test]
fn a_test_that_may_search_for_classes_is_explored_after_any_change() {
    assert_eq!(
        explored("src/main/java/shop/Tags.java"),
        [
            "shop.ByNameTest",
            "shop.DirectTest",
            "shop.HeirTest",
            "shop.SliceTest"
        ]
    );
}

#[test]
fn a_document_counts_for_the_tests_that_name_it() {
    assert_eq!(explored("README.md"), ["shop.GuideTest"]);
}
