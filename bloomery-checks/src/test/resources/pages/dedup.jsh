import org.springframework.jdbc.core.JdbcTemplate;
var dataSource = new UserRepository().dataSource();
var jdbc = new JdbcTemplate(dataSource);
jdbc.execute("CREATE TABLE account AS SELECT 0 AS balance");
var shipped = new ArrayList<String>();
Predicate<String> isShipped = shipped::contains;
void ship(String order) { shipped.add(order); }
// The page's code runs here.
assertThat(outcome).isEqualTo(Outcome.PROCESSED);
assertThat(shipped).containsExactly("order-42");
assertThat(jdbc.queryForObject("SELECT balance FROM account", Integer.class)).isEqualTo(10);
assertThat(List.of(billing.stats().processed(), billing.stats().duplicates())).containsExactly(1L, 1L);
billing.close();
dedup.close();
