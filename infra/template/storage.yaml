# Where Handin's data lives. The tests and `handin sandbox --backend moto` create this file as a
# stack of its own, so it may refer to nothing outside itself.
Resources:
  MainTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Metadata:
      checkov:
        skip:
          - {id: CKV_AWS_119, comment: "DynamoDB encrypts every table. A key of ours would add KMS calls to each idle sweep."}
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: due_shard, AttributeType: S}
        - {AttributeName: due_at, AttributeType: "N"}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      GlobalSecondaryIndexes:
        - IndexName: due
          KeySchema:
            - {AttributeName: due_shard, KeyType: HASH}
            - {AttributeName: due_at, KeyType: RANGE}
          Projection: {ProjectionType: KEYS_ONLY}
      TimeToLiveSpecification: {AttributeName: expires_at, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  # No backup and no stream: a restore may lose a secret, but must never revive a revealed one.
  SecretsTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Metadata:
      checkov:
        skip:
          - {id: CKV_AWS_28, comment: "A restore would revive secrets that were revealed."}
          - {id: CKV_AWS_119, comment: "Its rows are sealed already, under the stack's key."}
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      TimeToLiveSpecification: {AttributeName: expires_at, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: false}

  FilesBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Metadata:
      checkov:
        skip:
          - {id: CKV_AWS_18, comment: "Access logs would hold signed URLs and file names."}
          - {id: CKV_AWS_21, comment: "A deleted file must be gone, and no file is ever replaced."}
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      LifecycleConfiguration:
        Rules:
          - Id: abandoned-parts
            Status: Enabled
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}
      # The signature in the URL is the only credential, so any origin is safe. Naming ours would
      # be a cycle: the distribution's security headers name this bucket.
      CorsConfiguration:
        CorsRules:
          - AllowedMethods: [PUT, GET]
            AllowedOrigins: ["*"]
            AllowedHeaders: ["*"]
            MaxAge: 3600

  WebBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Metadata:
      checkov:
        skip:
          - {id: CKV_AWS_18, comment: "It holds only the public pages."}
          - {id: CKV_AWS_21, comment: "Each deploy writes the pages again."}
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true

  Key:
    Type: AWS::KMS::Key
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Metadata:
      checkov:
        skip:
          - {id: CKV_AWS_7, comment: "Rotation would wrap nothing anew, and each of the first two adds $1 a month."}
    Properties:
      Description: Wraps the keys that seal Handin's secrets and sign its links
      KeyPolicy:
        Version: "2012-10-17"
        Statement:
          - Sid: LetIamDecide
            Effect: Allow
            Principal:
              AWS: !Sub "arn:${AWS::Partition}:iam::${AWS::AccountId}:root"
            Action: kms:*
            Resource: "*"

  # A message only points at a job row, and the sweeps find the row without it: nothing to retain.
  JobQueue:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Metadata:
      checkov:
        skip:
          - {id: CKV_AWS_27, comment: "SQS encrypts it with its own key."}
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 960 # Lambda wants no less than the function's time-out
      MessageRetentionPeriod: 86400
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn
        maxReceiveCount: 5

  WebhookQueue:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Metadata:
      checkov:
        skip:
          - {id: CKV_AWS_27, comment: "SQS encrypts it with its own key."}
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 960
      MessageRetentionPeriod: 86400
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn
        maxReceiveCount: 5

  DeadLetterQueue:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Metadata:
      checkov:
        skip:
          - {id: CKV_AWS_27, comment: "SQS encrypts it with its own key."}
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600
