-- Only into an empty table: a running guard that does not follow the change log would miss these rows.
INSERT INTO product (code, name)
WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 10000)
SELECT 'SKU-' || n, 'Product ' || n FROM numbers WHERE NOT EXISTS (SELECT 1 FROM product);
