package dev.jriffle.runtime.rows;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import java.util.Random;
import org.junit.jupiter.api.Test;

class QueryTest {
    private static final String[] OPEN = {
        "SELECT a FROM t;", "select a from t -- order by a", "/* order by */ select a from t", "select 'order by', \"order\" from t",
        "select a from t where b = 'it''s ) order by'", "select $x$ order by $x$, $$ ' $$ from t where a = $1", "select order_no, reorder from orders",
        "select rank() over (partition by b order by a) from t", "select a from t window w as (order by a)", "select array_agg(a order by a) from t group by b",
        "select * from (select a from t order by a) s", "with s as (select a from t order by a) select * from s", "((select a from t))",
        "(select a from t order by a) union all (select b from u)", "select a from t where b like ? escape '\\'", "select a from s.t for update",
    };
    private static final String[] LEFT = {
        "select a from t OrDeR/**/bY a", "select a from t -- '\norder by a", "select a from t -- x\rorder by a", "select '--' from t order by 1",
        "select '/*' from t order by 1 -- */", "(select a from t order by a)", "((select a from t) order by a) limit 2", "select a from t where b=1order by a",
        "select a from t union select b from u order by 1", "with s as (select 1) (select a from t order by a)", "select 1", "values (1), (2)", "",
        "select * from sorted_pets(1)", "select * from s.f()", "select a from t, unnest(b)", "select * from (select a from t order by a) where rownum < 3",
        "insert into t select a from u", "with d as (delete from t returning a) select * from d", "select id from final table (insert into t (a) values (1))",
        "select a from t; select b from u order by b", "{call f()}", "explain select a from t", "select a from t connect by prior a = b",
        "select 'a\\' from t order by a --' from t", "select a from t /* /* */ -- */ order by a", "select a from t /*! order by a */", "select a from (t", "select 'a from t",
    };

    @Test
    void onlyAQueryThatSurelyHasNoOrderIsOpen() {
        for (String sql : OPEN) {
            assertNotNull(Query.ifOpen(sql, false), sql);
        }
        for (String sql : LEFT) {
            assertNull(Query.ifOpen(sql, false), sql);
        }
    }

    @Test
    void mySqlHasItsOwnCommentsAndSortsGroups() {
        assertNotNull(Query.ifOpen("select a from t # order by a", true));
        assertNull(Query.ifOpen("select a from t where b # 1 = 0 order by a", false));
        assertNull(Query.ifOpen("select a from t where b = 1--1 order by a", true));
        assertNull(Query.ifOpen("select a from t group by a", true));
    }

    @Test
    void noTextBreaksIt() {
        String[] pieces = {"select", " ", "from", "(", ")", "'", "\"", "\\", "$", "$a$", "--", "/*", "*/", ";", ".", "1", "with", "union", "token", "\n"};
        Random random = new Random(1);
        int open = 0;
        for (int round = 0; round < 50_000; round++) {
            StringBuilder sql = new StringBuilder(round % 2 == 0 ? "select a from t " : "");
            for (int count = random.nextInt(8); count > 0; count--) {
                sql.append(pieces[random.nextInt(pieces.length)]);
            }
            Query query = Query.ifOpen(sql.toString(), round % 3 == 0);
            if (query != null) {
                open++;
                assertNotEquals("", query.text() + query.key());
                assertNull(Query.ifOpen(sql + "\norder by a", round % 3 == 0), sql.toString());
            }
        }
        assertNotEquals(0, open);
    }

    @Test
    void theKeyIgnoresValuesAndTheTextHidesSecrets() {
        assertEquals(Query.ifOpen("select a from t where b in (1, 'x')", false).key(), Query.ifOpen("SELECT a\nFROM t where b in (?)", false).key());
        assertNotEquals(Query.ifOpen("select \"a\" from t", false).key(), Query.ifOpen("select \"b\" from t", false).key());
        String sql = "select a /* key 7 */\n from t where city='Paris' and u.Password = 'x' and api_key in ('y', 'z')";
        assertEquals("select a from t where city='Paris' and u.Password = '***' and api_key in ('***', '***')", Query.ifOpen(sql, false).text());
    }
}
