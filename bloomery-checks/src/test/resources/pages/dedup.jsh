import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.*;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;
var dataSource = new UserRepository().dataSource();
var jdbc = new JdbcTemplate(dataSource);
jdbc.execute("CREATE TABLE account AS SELECT 0 AS balance");
var template = new TransactionTemplate(new DataSourceTransactionManager(dataSource));
var shipped = new ArrayList<String>();
Predicate<String> isShipped = shipped::contains;
void ship(String order) { shipped.add(order); }
var orders = List.of("order-42", "order-43");
// The page's code runs here.
assertThat(outcome).isEqualTo(Outcome.PROCESSED);
assertThat(shipped).containsExactly("order-42", "order-43");
assertThat(ledger.isManaged()).isTrue();
assertThat(billing.runInTransaction("payment-7", connection -> {})).isEqualTo(Outcome.DUPLICATE);
assertThat(jdbc.queryForObject("SELECT balance FROM account", Integer.class)).isEqualTo(10);
billing.close();
dedup.close();
