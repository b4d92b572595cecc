import org.springframework.jdbc.datasource.*;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;
var dataSource = new UserRepository().dataSource();
var template = new TransactionTemplate(new DataSourceTransactionManager(dataSource));
var shipped = new ArrayList<String>();
void ship(String order) { shipped.add(order); }
var dedup = Deduplicator.builder().window(Duration.ofHours(1)).expectedKeys(10).confirmWith(shipped::contains).build();
var orders = List.of("order-42", "order-43", "order-42");
// The page's code runs here.
assertThat(shipped).containsExactly("order-42", "order-43");
assertThat(ledger.isManaged()).isTrue();
dedup.close();
