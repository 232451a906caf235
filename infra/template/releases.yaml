# A stack of its own, because the bundle and the template need a bucket before the main stack exists.
# Old bundles stay: a failed upgrade rolls back to one.
Resources:
  Bucket:
    Type: AWS::S3::Bucket
    Metadata:
      checkov:
        skip:
          - {id: CKV_AWS_18, comment: "It holds only Handin's own code."}
          - {id: CKV_AWS_21, comment: "Objects are named after their content, and never replaced."}
    Properties:
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      LifecycleConfiguration:
        Rules:
          - Id: abandoned-parts
            Status: Enabled
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 1}

Outputs:
  Bucket: {Value: !Ref Bucket}
