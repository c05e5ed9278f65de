CREATE OR REPLACE PROCEDURE patternmart.sp_uari_rebind_packages()
LANGUAGE plpgsql AS $$
BEGIN
    DISCARD PLANS;
END
$$;

COMMENT ON PROCEDURE patternmart.sp_uari_rebind_packages IS
    'Drops this session''s cached plans, which were made for the tables as they were before the ETL.';
