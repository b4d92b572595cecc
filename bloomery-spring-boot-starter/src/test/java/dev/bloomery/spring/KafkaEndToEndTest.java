package dev.bloomery.spring;

import dev.bloomery.contract.EndToEndContract;
import dev.bloomery.contract.KafkaTopic;
import dev.bloomery.contract.Subscription;
import dev.bloomery.contract.Worker;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.DeliveryStats;
import dev.bloomery.dedup.JdbcLedger;
import dev.bloomery.testkit.ChildJvm;
import dev.bloomery.testkit.KafkaServer;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.backoff.FixedBackOff;

/** The process that is killed has a batch listener, and the other has a record listener. */
class KafkaEndToEndTest extends EndToEndContract {
    @Override
    protected Subscription subscribe() throws Exception {
        return new KafkaTopic(4) {
            @Override
            public Supplier<DeliveryStats> consume(Deduplicator dedup, boolean requireKey, Handler handler) {
                throw new UnsupportedOperationException("the workers have the consumers");
            }
        };
    }

    @Override
    protected String address() {
        return KafkaServer.shared().address();
    }

    @Override
    protected List<String> command(String... arguments) {
        return ChildJvm.command(List.of(), Main.class, arguments);
    }

    static final class Main {
        private Main() {}

        public static void main(String[] arguments) {
            Worker worker = new Worker(arguments, Main::ledger);
            Map<String, Object> settings = KafkaServer.consumerSettings(worker.address, worker.group);
            settings.putAll(Map.of("session.timeout.ms", 4000, "heartbeat.interval.ms", 500));
            var factory = new ConcurrentKafkaListenerContainerFactory<String, String>();
            factory.setConsumerFactory(new DefaultKafkaConsumerFactory<>(settings));
            factory.setCommonErrorHandler(
                    new DefaultErrorHandler(new FixedBackOff(0, FixedBackOff.UNLIMITED_ATTEMPTS)));

            AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
            TestPropertyValues.of("test.topic=" + worker.topic, "test.batch=" + worker.name.equals("first"))
                    .applyTo(context);
            context.registerBean(
                    "kafkaListenerContainerFactory", ConcurrentKafkaListenerContainerFactory.class, () -> factory);
            context.registerBean(Deduplicator.class, () -> worker.dedup);
            context.registerBean(
                    KafkaContractTest.Lenient.class,
                    () -> new KafkaContractTest.Lenient(
                            body -> worker.handle(body, DataSourceUtils.getConnection(worker.pool))));
            context.register(KafkaApplication.class, BloomeryAutoConfiguration.class);
            context.refresh();
        }

        private static JdbcLedger ledger(DataSource source) {
            TransactionTemplate template = new TransactionTemplate(new DataSourceTransactionManager(source));
            return JdbcLedger.builder(source::getConnection)
                    .transactions(body ->
                            template.executeWithoutResult(status -> body.accept(DataSourceUtils.getConnection(source))))
                    .build();
        }
    }
}
