CREATE OR REPLACE PROCEDURE patternmart.remember_address(
    p_address inet, p_host_name text, p_country text, p_region text, p_city text
)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- The waits grow fourfold, and add up to four days.
    c_most_retries CONSTANT integer := 7;
BEGIN
    INSERT INTO patternmart.address_lookups AS known
    VALUES (p_address, now(), nullif(p_host_name, ''), p_country, p_region, p_city)
    ON CONFLICT (address) DO UPDATE
    SET (looked_up_at, country, region, city, retry_at) = (now(), p_country, p_region, p_city, NULL),
        host_name = nullif(coalesce(p_host_name, known.host_name), ''),
        failures = CASE
            WHEN p_host_name IS NULL AND known.retry_at IS NOT NULL THEN known.failures ELSE 0
        END;

    IF p_host_name IS NULL THEN
        UPDATE patternmart.address_lookups
        SET failures = failures + 1, retry_at = CASE
            WHEN failures < c_most_retries THEN now() + interval '1 minute' * (4 ^ failures - 1)
        END
        WHERE address = p_address;
    END IF;
END
$$;

COMMENT ON PROCEDURE patternmart.remember_address IS
    'Caches a look-up. The name is empty if the address has none, and null if no answer came: then '
    'a known name stays, and a later run asks again.';
