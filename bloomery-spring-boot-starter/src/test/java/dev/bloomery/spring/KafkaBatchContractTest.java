package dev.bloomery.spring;

/** The same contract, by batch. */
class KafkaBatchContractTest extends KafkaContractTest {
    KafkaBatchContractTest() {
        batch = true;
    }
}
